"""Lightroom's keyword list, of which a plain list is the simplest case.

A line holds one keyword, indented below its parent. `[Animals]` is a category and `{hound}` a
synonym of the line that it is indented below. `Animals|Dog` is read as a path.
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from phototagger.domain.errors import PhototaggerError
from phototagger.domain.keywords import Keyword, KeywordPath, fold, parse_path, path_key
from phototagger.domain.text_files import read_text


def read_keyword_list(path: Path) -> list[Keyword]:
    text = read_text(path)
    try:
        keywords = parse_keyword_list(text)
    except PhototaggerError as error:
        raise PhototaggerError(f"{path}, {error}") from error
    if all(keyword.is_category for keyword in keywords):
        raise PhototaggerError(f"{path} holds no keywords.")
    return keywords


def parse_keyword_list(text: str) -> list[Keyword]:
    """Each keyword once, in the order of the text."""
    found: dict[str, Keyword] = {}
    open_parents: list[tuple[int, KeywordPath]] = []
    last: KeywordPath = ()
    for number, line in enumerate(text.split("\n"), start=1):
        entry = _unquote(line.strip())
        if not entry:
            continue
        indent = len(line[: len(line) - len(line.lstrip())].expandtabs(4))
        above = [(depth, path) for depth, path in open_parents if depth < indent]
        parent = above[-1][1] if above else ()
        try:
            if entry.startswith("{") and entry.endswith("}"):
                _add_synonym(found, parent or last, entry[1:-1])
                continue
            is_category = entry.startswith("[") and entry.endswith("]")
            last = parent + parse_path(entry[1:-1] if is_category else entry)
        except PhototaggerError as error:
            raise PhototaggerError(f"line {number}: {error}") from error
        last = found.setdefault(path_key(last), Keyword(last, (), is_category)).path
        open_parents = [*above, (indent, last)]
    return list(found.values())


def format_keyword_list(keywords: Iterable[Keyword]) -> str:
    """Text that Lightroom imports. A parent that is no keyword itself becomes a category."""
    entries = {path_key(keyword.path): keyword for keyword in keywords}
    for keyword in list(entries.values()):
        for depth in range(1, len(keyword.path)):
            parent = keyword.path[:depth]
            entries.setdefault(path_key(parent), Keyword(parent, is_category=True))
    lines = []
    for key in sorted(entries, key=lambda key: key.split("|")):
        keyword = entries[key]
        indent = "\t" * (len(keyword.path) - 1)
        lines.append(indent + (f"[{keyword.name}]" if keyword.is_category else keyword.name))
        lines.extend(f"{indent}\t{{{synonym}}}" for synonym in keyword.synonyms)
    return "".join(line + "\n" for line in lines)


def _unquote(entry: str) -> str:
    """A spreadsheet quotes a cell that holds a comma or a quote."""
    if len(entry) > 1 and entry[0] == entry[-1] == '"':
        return entry[1:-1].replace('""', '"').strip()
    return entry


def _add_synonym(found: dict[str, Keyword], owner: KeywordPath, text: str) -> None:
    if not owner:
        raise PhototaggerError(f"the synonym {{{text}}} stands below no keyword.")
    keyword = found[path_key(owner)]
    synonym = parse_path(text)[-1]
    if fold(synonym) not in map(fold, (keyword.name, *keyword.synonyms)):
        found[path_key(owner)] = replace(keyword, synonyms=(*keyword.synonyms, synonym))
