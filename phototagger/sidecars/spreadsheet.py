"""Keywords as a CSV file."""

import csv
import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from phototagger.domain.errors import PhototaggerError
from phototagger.domain.keywords import KeywordPath, format_path
from phototagger.sidecars.files import replace_file

_FORMULA_STARTS = ("=", "+", "-", "@")
_TABLE_SUFFIXES = ("", ".csv", ".tsv", ".txt")


def write_csv(destination: Path, rows: Iterable[tuple[Path, Sequence[KeywordPath]]]) -> None:
    """A row for each photo and a cell for each keyword, so that none needs a separator in it."""
    # A command line that leaves out the table's name gives the first photo's instead.
    if destination.suffix.lower() not in _TABLE_SUFFIXES and os.path.lexists(destination):
        raise PhototaggerError(f"{destination.name} is not a CSV file, so it is left as it is.")
    table = [[str(path.parent), path.name, *map(format_path, keywords)] for path, keywords in rows]
    width = max([3, *map(len, table)])
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(["folder", "file", *(f"keyword {n}" for n in range(1, width - 1))])
    writer.writerows([*map(_as_text, row), *[""] * (width - len(row))] for row in table)
    # Without the byte order mark, Excel takes UTF-8 for the system's code page.
    replace_file(destination, text.getvalue().encode("utf-8-sig", "backslashreplace"))


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, even a quoted one."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
