"""What the tiled kernels keep in each general register."""

from gen.registers import Registers
from gen.x86_64.asm import ARGUMENTS, CALLEE_SAVED, CALLER_SAVED
from gen.x86_64.tile_state import STATE

_pool = Registers(CALLER_SAVED + CALLEE_SAVED)
_pool.take(STATE)
# A pass starts from FIRST_ROW and FIRST_VIEW and writes to OUT; the blocks of one tile advance ROW and VIEW.
RESULT, FIRST_ROW, FIRST_VIEW, SCRATCH = (_pool.take(name) for name in ARGUMENTS[1:5])
ROW, VIEW, COUNT, OUT, TILE, TIMES, ADDEND, PHASE = _pool.take_many(8)
# From a doubled number to the plain one. A unit that needs spares for its carries does not double.
PLAIN = _pool.take()
BLEND = _pool.take()  # of Karatsuba's method
SPARES = (ROW, VIEW, COUNT, PHASE, PLAIN)
SAVED = tuple(name for name in CALLEE_SAVED if name in (TILE, TIMES, ADDEND, PHASE, PLAIN))
