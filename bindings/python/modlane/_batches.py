"""Cuts a batch into chunks of a few milliseconds, which keeps memory flat, Ctrl-C prompt and every thread busy."""

import collections
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Generic, TypeVar

from modlane._columns import LANES, Chunk, Column, read_blocks
from modlane._errors import at_index
from modlane._operands import count

T = TypeVar("T")

Progress = Callable[[int], object]

MAX_THREADS = 1024
MOST_TO_MERGE = 64


def cost_of_power(mod_bits: int, exp_bits: int) -> int:
    """In proportion to the time."""
    return (mod_bits + 128) ** 2 * (exp_bits + 64)


CHUNK_COST = LANES * cost_of_power(2048, 2048)
# Rather than a chunk that takes longer than this, lanes stay empty.
MAX_CHUNK_COST = LANES * cost_of_power(6144, 6144)


def slices(chunk: Chunk, size: int) -> Iterator[Chunk]:
    for start in range(0, len(chunk.columns[0]), size):
        yield Chunk(chunk.first_index + start, [column[start : start + size] for column in chunk.columns])


def cut(blocks: Iterable[Chunk], cost_of_item: Callable[..., int]) -> Iterator[Chunk]:
    for block in blocks:
        size = max(CHUNK_COST // cost_of_item(*block.columns) // LANES, 1) * LANES
        for chunk in slices(block, size):
            is_too_long = size == LANES and LANES * cost_of_item(*chunk.columns) > MAX_CHUNK_COST
            yield from slices(chunk, 1) if is_too_long else [chunk]


class Collector(Generic[T]):
    def __init__(self, progress: Progress | None, merge: Callable[..., T] | None) -> None:
        self.results: list[T] = []
        self.progress, self.merge = progress, merge

    def add(self, chunk: Chunk, results: Iterable[T]) -> None:
        self.results += results
        if self.merge and len(self.results) >= MOST_TO_MERGE:
            self.results = [self.merge(*self.results)]
        if self.progress is not None:
            self.progress(chunk.first_index + len(chunk.columns[0]))


def run_on_threads(work: Callable[..., Iterable[T]], chunks: Iterable[Chunk], threads: int, into: Collector[T]) -> None:
    from concurrent.futures import Future, ThreadPoolExecutor  # noqa: PLC0415  (slow to import)

    pool = ThreadPoolExecutor(threads, "modlane")
    pending: collections.deque[tuple[Chunk, Future[Iterable[T]]]] = collections.deque()
    try:
        for chunk in itertools.chain(chunks, [None]):
            if chunk:
                pending.append((chunk, pool.submit(work, chunk.first_index, *chunk.columns)))
            while len(pending) > (3 * threads if chunk else 0):
                oldest, future = pending.popleft()
                into.add(oldest, future.result())
    finally:
        pool.shutdown(cancel_futures=True)


def run(
    work: Callable[..., Iterable[T]],
    columns: Sequence[Column],
    cost_of_item: Callable[..., int],
    threads: int,
    progress: Progress | None,
    merge: Callable[..., T] | None = None,
) -> list[T]:
    """Joins the results of `work(first_index, *lists)`. `cost_of_item(*lists)` bounds the cost of any one item.

    `merge(*results)` may take the place of those results, so that they do not pile up.
    """
    threads = count("threads", threads, 1, MAX_THREADS)
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be callable, not {type(progress).__name__}")
    collector: Collector[T] = Collector(progress, merge)
    chunks = cut(read_blocks(columns), cost_of_item)
    if threads > 1:
        run_on_threads(work, chunks, threads, collector)
    else:
        for chunk in chunks:
            collector.add(chunk, work(chunk.first_index, *chunk.columns))
    return collector.results


def raise_first(outcomes: Sequence[T | Exception], indices: Iterable[int] | None) -> list[T]:
    """Without indices, the outcomes are those of a single call."""
    results: list[T] = []
    for outcome, index in zip(outcomes, itertools.count() if indices is None else indices, strict=False):
        if isinstance(outcome, Exception):
            raise outcome if indices is None else at_index(outcome, index)
        results.append(outcome)
    return results
