# RSA keys, and batches of their operations.

PKCS1, PSS, OAEP = c.MODLANE_RSA_PKCS1, c.MODLANE_RSA_PSS, c.MODLANE_RSA_OAEP
SALT_AUTO, SALT_LONGEST = c.MODLANE_RSA_SALT_AUTO, c.MODLANE_RSA_SALT_LONGEST

cdef enum operation:
    RAW_PUBLIC, RAW_PRIVATE, SIGN, VERIFY, ENCRYPT, DECRYPT

cdef tuple OPERATIONS = ("raw_public", "raw_private", "sign", "verify", "encrypt", "decrypt")


@cython.final
cdef class Hash:
    """From an empty hash object of hashlib."""

    cdef c.hash hash
    cdef object empty
    cdef bytes prefix

    def __cinit__(self, empty, bytes prefix not None):
        self.empty, self.prefix = empty, prefix
        self.hash.size = empty.digest_size
        self.hash.prefix = c.span(<const uint8_t *>PyBytes_AsString(prefix), len(prefix))
        self.hash.digest = digest_pieces
        self.hash.context = <void *>self

    cdef int write_digest(self, uint8_t *out, const c.span *pieces, size_t count) noexcept with gil:
        try:
            state = self.empty.copy()
            for i in range(count):
                state.update((<const char *>pieces[i].data)[:pieces[i].len])
            digest = state.digest()
            if <size_t>PyBytes_Size(digest) != self.hash.size:
                return -1
            memcpy(out, PyBytes_AsString(digest), self.hash.size)
        except Exception:
            return -1
        return 0


cdef int digest_pieces(void *context, uint8_t *out, const c.span *pieces, size_t count) noexcept nogil:
    return (<Hash>context).write_digest(out, pieces, count)


@cython.final
cdef class Padding:
    cdef c.rsa_padding padding
    cdef tuple kept

    def __cinit__(self, int32_t scheme, Hash main not None, Hash mask not None, size_t salt_len, bytes label not None):
        self.kept = (main, mask, label)
        cdef c.span label_span = c.span(<const uint8_t *>PyBytes_AsString(label), len(label))
        self.padding = c.rsa_padding(scheme, &main.hash, &mask.hash, salt_len, label_span)


@cython.final
cdef class Key:
    cdef c.rsa_key *key

    def __dealloc__(self):
        c.modlane_rsa_key_free(self.key)

    @staticmethod
    def from_numbers(n, e, d, primes):
        cdef Call call = Call()
        cdef size_t i, count = len(primes)
        cdef c.span *factors = <c.span *>call.take(count, sizeof(c.span))
        cdef c.span exponent = call.number(d, size_of(n)) if d is not None else c.span(NULL, 0)
        for i in range(count):
            factors[i] = call.number(primes[i])
        cdef c.rsa_parts parts = c.rsa_parts(call.number(n), call.number(e), exponent, factors, count)
        cdef Key made = Key()
        cdef c.status status
        with nogil:
            status = c.modlane_rsa_key_new(&made.key, &parts, NULL)
        check(status)
        return made

    @staticmethod
    def generate(size_t bits, e):
        cdef Call call = Call()
        cdef Search search = Search()
        cdef Key made = Key()
        cdef c.span exponent = call.number(e, 1)
        cdef c.status status
        with nogil:
            status = c.modlane_rsa_key_generate(&made.key, bits, exponent.data, exponent.len, search.options)
        search.finish(status)
        return made

    cdef c.rsa_parts parts(self) except *:
        cdef c.rsa_parts parts
        check(c.modlane_rsa_key_parts(self.key, &parts))
        return parts

    def public_numbers(self):
        cdef c.rsa_parts p = self.parts()
        return read_number(p.n.data, p.n.len), read_number(p.e.data, p.e.len)

    def private_numbers(self):
        cdef c.rsa_parts p = self.parts()
        primes = [read_number(p.primes[i].data, p.primes[i].len) for i in range(p.prime_count)]
        return read_number(p.d.data, p.d.len), tuple(primes)

    def run(self, name, inputs, Padding padding=None, digests=None):
        cdef Call call = Call()
        cdef operation chosen = <operation><int>OPERATIONS.index(name)
        cdef size_t i, count = len(inputs), size = c.modlane_rsa_key_size(self.key)
        cdef c.rsa_job *jobs = <c.rsa_job *>call.take(count, sizeof(c.rsa_job))
        cdef uint8_t *out = <uint8_t *>call.take(count, size)
        cdef size_t *sizes = <size_t *>call.take(count, sizeof(size_t))
        cdef c.span *expected = <c.span *>call.take(count, sizeof(c.span))
        cdef const c.rsa_padding *how = &padding.padding if padding is not None else NULL
        cdef c.span data
        for i in range(count):
            data = call.view(inputs[i])
            jobs[i] = c.rsa_job(self.key, out + i * size, size, data.data, data.len, 0)
            sizes[i] = size
            if chosen == VERIFY:
                expected[i] = call.view(digests[i])
        with nogil:
            if chosen == RAW_PUBLIC:
                c.modlane_rsa_public_batch(jobs, count, NULL)
            elif chosen == RAW_PRIVATE:
                c.modlane_rsa_private_batch(jobs, count, NULL)
            elif chosen == SIGN:
                c.modlane_rsa_sign_batch(jobs, count, how, NULL)
            elif chosen == VERIFY:
                c.modlane_rsa_verify_batch(jobs, expected, count, how, NULL)
            elif chosen == ENCRYPT:
                c.modlane_rsa_encrypt_batch(jobs, count, how, NULL)
            else:
                c.modlane_rsa_decrypt_batch(jobs, sizes, count, how, NULL)
        return [outcome(&jobs[i], sizes[i]) for i in range(count)]


cdef object outcome(const c.rsa_job *job, size_t size):
    if job.status == c.MODLANE_ERR_RSA_BAD_SIGNATURE or job.status == c.MODLANE_ERR_RSA_DECRYPTION:
        return None
    return error_for(job.status) if job.status else (<const char *>job.out)[:size]
