import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phototagger.domain.errors import PhototaggerError
from phototagger.domain.keyword_list import (
    format_keyword_list,
    parse_keyword_list,
    read_keyword_list,
)
from phototagger.domain.keywords import Keyword, parse_path, path_key

LIGHTROOM = "[Animals]\n\tdog\n\t\t{hound}\n\t\tbeagle\n\tcat\ncafé\nDoe, Jane\n"
EXPECTED = [
    Keyword(("Animals",), is_category=True),
    Keyword(("Animals", "dog"), ("hound",)),
    Keyword(("Animals", "dog", "beagle")),
    Keyword(("Animals", "cat")),
    Keyword(("café",)),
    Keyword(("Doe, Jane",)),
]
SAVED_AS = {
    "clean": LIGHTROOM.encode(),
    "notepad": LIGHTROOM.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": LIGHTROOM.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark": LIGHTROOM.encode("utf-16-be"),
    "windows code page": LIGHTROOM.encode("cp1252"),
    "old mac": LIGHTROOM.replace("\n", "\r").encode("mac-roman"),
    "decomposed": LIGHTROOM.replace("é", "e\u0301").encode(),
    "spaces for tabs": LIGHTROOM.replace("\t", "  ").encode(),
    "blank lines and padding": LIGHTROOM.replace("\n", " \t\n\n").encode(),
    "spreadsheet quotes": LIGHTROOM.replace("Doe, Jane", '"Doe, Jane"').encode(),
    "no last newline": LIGHTROOM.rstrip().encode(),
    "twice over": (LIGHTROOM + LIGHTROOM.upper()).encode(),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, way):
    (path := tmp_path / "keywords.txt").write_bytes(SAVED_AS[way])
    assert read_keyword_list(path) == EXPECTED


def test_a_plain_list_may_hold_paths_in_any_script():
    found = parse_keyword_list("豆娘\nΒάπτιση\nPeople | Doe")
    assert [keyword.path for keyword in found] == [("豆娘",), ("Βάπτιση",), ("People", "Doe")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no keywords"),
        (b"[Animals]\n", "holds no keywords"),
        (b"\n{hound}\n", "line 2: the synonym"),
        (b"dog\n|\n", "line 2: A keyword cannot be empty"),
        ("собака\nкошка\n".encode("cp1251"), "Save it as UTF-8"),
        (b"\xff\xd8\xff\xe0\x00\x10JFIF\x00\x01\x01", "not plain text"),
        (b"{\\rtf1\\ansi dog}", "not plain text"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(tmp_path, content, cause):
    (path := tmp_path / "keywords.txt").write_bytes(content)
    with pytest.raises(PhototaggerError, match=cause):
        read_keyword_list(path)


def test_a_keyword_that_xml_cannot_hold_is_refused():
    with pytest.raises(PhototaggerError, match=r"U\+0007"):
        parse_path("be\all")


names = st.text(st.characters(categories=["L", "Nd"]), min_size=1, max_size=6)
names = st.lists(names, min_size=1, max_size=2).map(lambda words: parse_path(" ".join(words))[0])
paths = st.lists(names, min_size=1, max_size=4).map(tuple)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.builds(Keyword, paths), unique_by=lambda keyword: path_key(keyword.path)))
def test_a_written_list_reads_back_as_the_same_keywords(keywords):
    text = format_keyword_list(keywords)
    read = parse_keyword_list(text)
    assert {path_key(k.path) for k in read if not k.is_category} == {
        path_key(k.path) for k in keywords
    }
    assert format_keyword_list(read) == text


@settings(derandomize=True, deadline=None)
@given(st.text(st.sampled_from('ab[]{}|"\t \n\x07')))
def test_any_text_gives_distinct_keywords_or_names_a_line(text):
    try:
        keywords = parse_keyword_list(text)
    except PhototaggerError as error:
        assert str(error).startswith("line ")
    else:
        assert len({path_key(keyword.path) for keyword in keywords}) == len(keywords)
        assert all(part == part.strip() != "" for k in keywords for part in k.path)
