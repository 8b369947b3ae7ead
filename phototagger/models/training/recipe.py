"""What is asked of training, and what comes of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from phototagger.models.annotator import Annotator

BS_CRM, CRM, PLSA = "bs-crm", "crm", "plsa"


class StyleUse(StrEnum):
    FULL = "full"
    """A style has its own looks and its own tags."""
    APPEARANCE = "appearance"
    """PLSA only: styles share their topics' tags (the style paper's section 3.2)."""
    NONE = "none"


@dataclass(frozen=True, slots=True)
class Options:
    """Whatever is None is tuned, or takes the paper's value."""

    styles: StyleUse = StyleUse.FULL
    p: float | None = None
    """The kernel's exponent. 2 is the Gaussian kernel."""
    dirichlet: bool = False
    """Beam search over eq. 2, as published. The plain CRM always uses eq. 2."""
    width: int | None = None
    set_length: int | None = None
    topics: int | None = None


@dataclass(frozen=True, eq=False)
class Tuned:
    annotator: Annotator
    """Trained on all of the examples."""
    settings: Mapping[str, float]
    """What was chosen, for the user's eyes."""
    f1: float
    """On the held-out photos that chose the settings, so a little optimistic."""
    held_out: int
    tags_each: int
    f1_by_p: Mapping[float, float] = field(default_factory=dict)
    """Of the plain CRM without style, each at its own best bandwidth."""

    @property
    def chosen(self) -> str:
        return ", ".join(f"{k.replace('_', ' ')} {v:.4g}" for k, v in self.settings.items())
