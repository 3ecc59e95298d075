"""Tables, and their places in docs/papers.md."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "docs" / "papers.md"


class FindingError(Exception):
    """Something that the page states as true is not."""


def must_hold(holds: bool, finding: str) -> None:
    if not holds:
        raise FindingError(finding)


def cell(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.2f}" if isinstance(value, float) else str(value)


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [[*map(str, header)], ["---", *["---:"] * (len(header) - 1)], *([*map(cell, row)] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def deviation(ours: float, theirs: float) -> str:
    return f"{100 * (ours / theirs - 1):+.0f}%"


def fill(name: str, text: str) -> None:
    pattern = rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)"
    page, count = re.subn(pattern, lambda _: f"\n{text}\n\n", PAGE.read_text(), count=1, flags=re.DOTALL)
    must_hold(count == 1, f"{PAGE} has a place for {name}")
    PAGE.write_text(page)
