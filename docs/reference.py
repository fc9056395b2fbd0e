"""Fills the tables of these pages from the code, so that a new node or entry is described once. Run `make docs`."""

import re
from pathlib import Path

from arena.entries.roster import listing
from arena.trees.catalog import Catalog

PAGES = [Path(__file__).with_name(name) for name in ("nodes.md", "entries.md")]
TABLE = re.compile(r"(<!-- (.+?) -->\n\|.*\n\|.*\n)(?:\|.*\n)*")


def filled(page: Path) -> str:
    sections = listing(Catalog())

    def fill(table: re.Match[str]) -> str:
        return table[1] + "".join(f"| `{name}` | {description} |\n" for name, description in sections[table[2]])

    return TABLE.sub(fill, page.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(filled(page), encoding="utf-8")
