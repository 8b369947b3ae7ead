"""Kinds of tag that do more harm when wrong than good when right, and so need more evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from phototagger.domain.arrays import Bools, Doubles, Floats, Ints
from phototagger.domain.keywords import KeywordPath
from phototagger.models.lexicon import Lexicon

_NEVER = -12.0
_PRIMATES = {"monkey", "ape", "gorilla", "chimpanzee", "orangutan", "baboon", "gibbon", "lemur"}
_LANDMARK_SHARE = 0.3
_USUAL = 0.15
"""The share of a style's scenes in which a word has to be for the style to vouch for it."""


@dataclass(frozen=True, eq=False)
class Guards:
    categories: dict[str, Ints]
    """The words of each."""
    primates: Ints
    shows_people: Bools
    """For each exemplar."""
    shows_animals: Bools

    @classmethod
    def of(cls, lexicon: Lexicon) -> "Guards":
        paths = [keyword.path for keyword in lexicon.vocabulary]
        people, animals = (_below(paths, name).astype(np.float32) for name in ("People", "Animals"))
        return cls(*_guarded(paths), lexicon.matrix @ people > 0, lexicon.matrix @ animals > 0)

    def for_words(self, meanings: Sequence[KeywordPath], new_exemplars: int) -> "Guards":
        """The same guards on other words, given each one's place in the first hierarchy."""
        shown = (np.pad(s, (0, new_exemplars)) for s in (self.shows_people, self.shows_animals))
        return Guards(*_guarded(meanings), *shown)

    def biases(self, category_bias: Mapping[str, float], expected: Doubles) -> Floats:
        """What to add to each word's log odds, given how usual it is in the batch's style.

        One photo seldom shows an occasion, so a word such as `wedding` starts with a doubt. The
        rest of the shoot lifts it.
        """
        biases = np.zeros(len(expected), np.float32)
        for name, bias in category_bias.items():
            if name in self.categories:
                biases[self.categories[name]] = bias
        borne_out = np.minimum(expected / _USUAL, 1).astype(np.float32)
        biases -= np.minimum(biases, 0) * borne_out
        return biases

    def apply(self, logits: Floats, log_shares: Floats, neighbours: Ints, weights: Doubles) -> None:
        """Lower (n, V) logits in place."""
        people = (weights * self.shows_people[neighbours]).sum(axis=1)
        animals = (weights * self.shows_animals[neighbours]).sum(axis=1)
        # A costume, a painted face or a mere likeness must never make a person an animal.
        for rows, words in (
            (people > 3 * animals, self.categories["Animals"]),
            (people > 0.2, self.primates),
        ):
            logits[np.ix_(rows, words)] = _NEVER
        # A place is only named when its name fits the photo better than nearly any other word.
        landmarks = self.categories["Landmarks"]
        doubt = np.minimum(log_shares[:, landmarks] - np.log(_LANDMARK_SHARE), 0)
        logits[:, landmarks] += 2 * doubt


def _below(paths: Sequence[KeywordPath], category: str) -> Bools:
    return np.array([path[:1] == (category,) for path in paths], bool)


def _guarded(paths: Sequence[KeywordPath]) -> tuple[dict[str, Ints], Ints]:
    words = np.arange(len(paths), dtype=np.int32)
    names = {"Animals", "Landmarks", *(path[0] for path in paths if path)}
    primates = _below(paths, "Animals") & [not _PRIMATES.isdisjoint(path) for path in paths]
    return {name: words[_below(paths, name)] for name in names}, words[primates]
