# Diffie-Hellman groups.

@cython.final
cdef class Group:
    cdef c.dh_group *group

    def __dealloc__(self):
        c.modlane_dh_group_free(self.group)

    @staticmethod
    def named(bytes name not None):
        cdef Group made = Group()
        check(c.modlane_dh_group_named(&made.group, PyBytes_AsString(name), NULL))
        return made

    @staticmethod
    def from_numbers(p, g, q):
        cdef Call call = Call()
        cdef Group made = Group()
        cdef c.dh_parts parts = c.dh_parts(call.number(p), call.number(g), call.number(q))
        cdef c.status status
        with nogil:
            status = c.modlane_dh_group_new(&made.group, &parts, NULL)
        check(status)
        return made

    def numbers(self):
        cdef c.dh_parts p
        check(c.modlane_dh_group_parts(self.group, &p))
        return read_number(p.p.data, p.p.len), read_number(p.g.data, p.g.len), read_number(p.q.data, p.q.len)

    def generate(self):
        cdef Call call = Call()
        cdef size_t size = c.modlane_dh_private_size(self.group)
        cdef uint8_t *out = <uint8_t *>call.take(1, size)
        check(c.modlane_dh_generate(self.group, out, size))
        return read_number(out, size)

    def power(self, private_key, peer):
        cdef Call call = Call()
        cdef size_t size = c.modlane_dh_group_size(self.group), key_size = c.modlane_dh_private_size(self.group)
        cdef uint8_t *out = <uint8_t *>call.take(1, size)
        cdef c.span key = call.exponent(private_key, key_size if size_of(private_key) <= key_size else None)
        cdef bint has_peer = peer is not None
        cdef c.span value = call.number(peer if has_peer else 0)
        cdef c.status status
        with nogil:
            if has_peer:
                status = c.modlane_dh_derive(self.group, out, size, key.data, key.len, value.data, value.len)
            else:
                status = c.modlane_dh_public(self.group, out, size, key.data, key.len)
        check(status)
        return (<const char *>out)[:size]
