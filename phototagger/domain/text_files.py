"""Reading text however an editor or a spreadsheet saved it."""

import codecs
import re
import unicodedata
from pathlib import Path

from phototagger.domain.errors import PhototaggerError, describe

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\ufffe\uffff]")


def read_text(path: Path) -> str:
    """The file's text, with plain newlines."""
    try:
        return decode_text(path.read_bytes())
    except OSError as error:
        raise PhototaggerError(f"{path}: {describe(error)}") from error
    except UnicodeError as error:
        raise PhototaggerError(
            f"{path} is not plain text in a known encoding. Save it as UTF-8 text."
        ) from error


def decode_text(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and b"\0" in data:
        little = data[1::2].count(0) > data[0::2].count(0)
        encoding = "utf-16-le" if little else "utf-16-be"
    text = data.decode(encoding) if encoding else _decode_unmarked(data)
    # Files that were joined keep a mark in the middle, and DOS ends one with Ctrl-Z.
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    if _CONTROL.search(text) or text.startswith("{\\rtf"):
        raise UnicodeError("not plain text")
    return re.sub(r"\r*\n|\r", "\n", text)


def _decode_unmarked(data: bytes) -> str:
    """UTF-8, else a Western code page, but only where that gives plausible words."""
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        for encoding in ("cp1252", "mac-roman"):
            text = data.decode(encoding, errors="replace")
            if _looks_western(text):
                return text
        raise


def _looks_western(text: str) -> bool:
    # Another script's code page shows as long runs of accents, or as symbols inside words.
    if "\ufffd" in text or re.search(r"[^\x00-\x7f]{3}", text):
        return False
    inside = re.findall(r"(?<=[a-z])[^\x00-\x7f’”»–—…®™°²\xa0]", text)
    return all(unicodedata.category(character) == "Ll" for character in inside)
