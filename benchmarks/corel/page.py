"""Putting tables between their marks in a Markdown page, whose prose is left alone."""

import re
from pathlib import Path

from benchmarks.corel.tables import Table


def fill(path: Path, tables: dict[str, Table]) -> None:
    text = path.read_text(encoding="utf-8")
    for name, (heading, *rows) in tables.items():
        lines = [f"| {' | '.join(row)} |" for row in (heading, *rows)]
        lines.insert(1, "|---" * len(heading) + "|")
        place = re.search(f"<!-- table: {name} -->\n(.*?)<!-- end -->", text, re.DOTALL)
        if place is None:
            raise ValueError(f"{path} has no place for the table `{name}`")
        text = "\n".join([text[: place.start(1)], *lines, "", text[place.end(1) :]])
    path.write_text(text, encoding="utf-8")
