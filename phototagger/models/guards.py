"""Kinds of tag that do more harm when wrong than good when right, and so need more evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from phototagger.domain.arrays import Bools, Doubles, Floats, Ints
from phototagger.domain.keywords import KeywordPath
from phototagger.models.lexicon import Lexicon

_NEVER = -12.0
_PRIMATES = {"monkey", "ape", "gorilla", "chimpanzee", "orangutan", "baboon", "gibbon", "lemur"}
_LANDMARK_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class Guards:
    animals: Ints
    """Words."""
    primates: Ints
    landmarks: Ints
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

    def apply(self, logits: Floats, log_shares: Floats, neighbours: Ints, weights: Doubles) -> None:
        """Lower (n, V) logits in place."""
        people = (weights * self.shows_people[neighbours]).sum(axis=1)
        animals = (weights * self.shows_animals[neighbours]).sum(axis=1)
        # A costume, a painted face or a mere likeness must never make a person an animal.
        for rows, words in ((people > 3 * animals, self.animals), (people > 0.2, self.primates)):
            logits[np.ix_(rows, words)] = _NEVER
        # A place is only named when the photo fits its name better than all other words together.
        doubt = np.minimum(log_shares[:, self.landmarks] - np.log(_LANDMARK_SHARE), 0)
        logits[:, self.landmarks] += 2 * doubt


def _below(paths: Sequence[KeywordPath], category: str) -> Bools:
    return np.array([path[:1] == (category,) for path in paths], bool)


def _guarded(paths: Sequence[KeywordPath]) -> tuple[Ints, Ints, Ints]:
    animals = _below(paths, "Animals")
    primates = animals & np.array([not _PRIMATES.isdisjoint(path) for path in paths], bool)
    words = np.arange(len(paths), dtype=np.int32)
    return words[animals], words[primates], words[_below(paths, "Landmarks")]
