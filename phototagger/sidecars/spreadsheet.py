"""Keywords as a CSV file."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from phototagger.domain.keywords import KeywordPath, format_path
from phototagger.sidecars.files import replace_file

_FORMULA_STARTS = ("=", "+", "-", "@")


def write_csv(destination: Path, rows: Iterable[tuple[Path, Sequence[KeywordPath]]]) -> None:
    """A row for each photo and a cell for each keyword, so that none needs a separator in it."""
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
