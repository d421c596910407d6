"""Puts tables and plots into the docs, so that no figure there is typed in.

A written section runs from `<!-- WRITER: NAME -->` to the next `<!-- end -->`, on any page.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
_SECTION = re.compile(r"(<!-- ([\w-]+: [\w-]+) -->\n)(.*?)(?=<!-- end -->)", re.DOTALL)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]], texts: int = 1) -> str:
    """The first `texts` columns are flush left, and the rest flush right."""
    rule = ["---"] * texts + ["--:"] * (len(heads) - texts)
    return "\n".join(f"| {' | '.join(row)} |" for row in (heads, rule, *rows))


def updated(writer: str, sections: Mapping[str, str]) -> dict[Path, str]:
    """The new text of each page that `sections` change."""
    new = {f"{writer}: {name}": f"\n{text}\n\n" for name, text in sections.items()}
    pages = {p: p.read_text(encoding="utf-8") for p in (ROOT / "README.md", *DOCS.rglob("*.md"))}
    places = {found[2] for text in pages.values() for found in _SECTION.finditer(text)}
    if homeless := sorted(new.keys() - places):
        raise ValueError(f"no page has a section <!-- {homeless[0]} -->")
    return {
        page: filled
        for page, text in pages.items()
        if (filled := _SECTION.sub(lambda m: m[1] + new.get(m[2], m[3]), text)) != text
    }


def rewrite(writer: str, sections: Mapping[str, str]) -> None:
    for page, text in updated(writer, sections).items():
        page.write_text(text, encoding="utf-8")


def save_plot(figure: "Figure", name: str) -> None:
    """The same figures give the same file."""
    from matplotlib import rc_context

    with rc_context({"svg.hashsalt": "tinseal", "svg.fonttype": "none"}):
        figure.savefig(DOCS / name, metadata={"Date": None, "Creator": None})
