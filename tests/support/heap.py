"""An allocator for the library that counts, fails on request, and checks what comes back."""

import ctypes as c

from library import ALLOCATE, RELEASE

FENCE = b"\x5a" * 33  # odd, so that blocks are as badly aligned as can be


class Heap:
    def __init__(self):
        self.live = {}
        self.sizes = []
        self.fail_at = None  # the index in `sizes` of the request that fails
        self.faults = []
        self.allocate = ALLOCATE(self._allocate)
        self.release = RELEASE(self._release)

    def _allocate(self, _context, size):
        self.sizes.append(size)
        if len(self.sizes) - 1 == self.fail_at:
            return None
        block = c.create_string_buffer(FENCE + b"\xc3" * size + FENCE)
        self.live[c.addressof(block) + len(FENCE)] = block
        return c.addressof(block) + len(FENCE)

    def _release(self, _context, address, size):
        block = self.live.pop(address, None)
        if block is None or block.raw[:-1] != FENCE + bytes(size) + FENCE:
            self.faults.append(f"a block of {size} bytes came back unknown, overrun or not wiped")
