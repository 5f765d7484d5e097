"""Markdown tables, for every benchmark."""

from collections.abc import Iterable, Sequence
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"


def table(header: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    """The first column is aligned left, and the others, which hold numbers, right."""
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *body]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def number(value: float) -> str:
    """Three significant digits, with no exponent for large values."""
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def publish(page: str, name: str, text: str) -> None:
    """Replace what lies between `<!-- name -->` and `<!-- end -->` in a page of the manual."""
    path = DOCS / f"{page}.md"
    before, marker, rest = path.read_text().partition(f"<!-- {name} -->")
    _, end, after = rest.partition("<!-- end -->")
    if not end:
        raise ValueError(f"{path} has no place for {name!r}.")
    path.write_text(f"{before}{marker}\n\n{text}\n\n{end}{after}")
