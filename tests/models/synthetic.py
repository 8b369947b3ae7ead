"""Labelled features in which each word has a look of its own, and each style its own words."""

import numpy as np

from phototagger.models.training.examples import Examples

WORDS = {"Beach": ("sea", "sand", "boat"), "Farm": ("cow", "barn", "hay"), "Town": ("bus", "shop")}
ALL_WORDS = [word for words in WORDS.values() for word in words]
LOOKS = 4
"""The visual words, or the dimensions, that belong to each word."""


def features(kind, *words, random=None):
    """One photo's: `counts` of visual words, one `embedding`, or three `regions`.

    With no `random` it is free of noise.
    """
    shown = np.repeat([word in words for word in ALL_WORDS], LOOKS).astype(float)
    if kind == "counts":
        shares = (shown + 0.02) / (shown + 0.02).sum()
        counts = random.multinomial(300, shares) if random else 300 * shares
        return np.sqrt(counts, dtype=np.float32)[None]
    regions = np.tile(shown, (3 if kind == "regions" else 1, 1))
    return (random.normal(regions, 0.3) if random else regions).astype(np.float32)


def examples(kind, count=90):
    random = np.random.default_rng(1)
    styles = [list(WORDS)[n % len(WORDS)] for n in range(count)]
    tags = [random.choice(WORDS[s], random.integers(1, 3), replace=False).tolist() for s in styles]
    return Examples.of(
        np.stack([features(kind, *words, random=random) for words in tags]),
        [[(word,) for word in words] for words in tags],
        styles,
        [f"{n}.jpg" for n in range(count)],
    )
