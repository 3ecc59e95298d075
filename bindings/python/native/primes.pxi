# Primes, and a way to stop the search for one.
from cpython.exc cimport PyErr_CheckSignals
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

cdef double SECONDS_BETWEEN_CHECKS = 0.05


cdef double now() noexcept nogil:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec + 1e-9 * time.tv_nsec


@cython.final
@cython.internal
cdef class Search:
    """Options whose progress callback runs Python's signal handlers now and then, and stops if one of them raises."""

    cdef c.options *options
    cdef double next_check
    cdef object raised

    def __cinit__(self):
        self.next_check = now() + SECONDS_BETWEEN_CHECKS
        check(c.modlane_options_new(&self.options))
        check(c.modlane_options_set_progress(self.options, is_stopped, <void *>self))

    def __dealloc__(self):
        c.modlane_options_free(self.options)

    cdef bint is_interrupted(self) noexcept with gil:
        try:
            PyErr_CheckSignals()
        except BaseException as error:
            self.raised = error
        self.next_check = now() + SECONDS_BETWEEN_CHECKS
        return self.raised is not None

    cdef int finish(self, c.status status) except -1:
        if self.raised is not None:
            raise self.raised
        return check(status)


cdef int is_stopped(void *search) noexcept nogil:
    return now() > (<Search>search).next_check and (<Search>search).is_interrupted()


def is_prime(number):
    cdef Call call = Call()
    cdef Search search = Search()
    cdef c.span n = call.number(number)
    cdef int32_t answer = 0
    cdef c.status status
    with nogil:
        status = c.modlane_prime_test(&answer, n.data, n.len, search.options)
    search.finish(status)
    return bool(answer)


def generate_prime(size_t bits, bint safe):
    cdef Call call = Call()
    cdef Search search = Search()
    cdef size_t size = c.MODLANE_MAX_MODULUS_BITS // 8
    cdef uint8_t *out = <uint8_t *>call.take(1, size)
    cdef c.status status
    with nogil:
        if safe:
            status = c.modlane_prime_generate_safe(out, size, bits, search.options)
        else:
            status = c.modlane_prime_generate(out, size, bits, search.options)
    search.finish(status)
    return read_number(out, size)
