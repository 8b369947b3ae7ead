import pytest

from phototagger.domain.keyword_list import parse_keyword_list
from phototagger.domain.keywords import parse_path
from phototagger.domain.vocabulary import Vocabulary

VOCABULARY = Vocabulary(
    parse_keyword_list(
        "[Animals]\n\tdog\n\t\t{hound}\n\t\tpuppy\n\tturkey\n[Plants]\n\trose\n\tdaisy\n"
        "[Water]\n\twater\n\tbeach\n[Sky]\n\tclouds\n[People]\n\tbride\n"
    )
)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("DOG", "dog"),
        ("hounds", "dog"),
        ("puppies", "puppy"),
        ("cloud", "clouds"),
        ("Water", "water"),
        ("Pets|Dog", "dog"),
        ("Places|Beaches", "beach"),
        ("People|Bride", "bride"),
        ("People|Rose", None),
        ("Pets|Daisy", None),
        ("Places|Turkey", None),
        ("zebra", None),
    ],
)
def test_a_users_keyword_finds_the_word_that_it_means(typed, meant):
    index = VOCABULARY.find(parse_path(typed))
    assert (None if index is None else VOCABULARY[index].name) == meant


def test_kin_conflict_and_categories_do_not():
    conflicts = VOCABULARY.conflicts()
    pairs = {
        (VOCABULARY[a].name, VOCABULARY[b].name) for a, row in enumerate(conflicts) for b in row
    }
    assert pairs == {("dog", "puppy"), ("puppy", "dog")}
