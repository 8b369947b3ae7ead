"""The page's figures. They show numbers only, never a photo."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.corel.curves import BATCH_SIZES, WIDTHS, BeamCurve, StyleCurve

_F1 = "Per-word F1 (%)"
_PUBLISHED_ACCURACY = {1: 31.6, 20: 86.8}
"""The two ends of the style paper's figure 7, on 13 styles. Its text gives no other point."""


def kernel(f1_by_p: Mapping[float, float], beams: Mapping[float, BeamCurve], path: Path) -> None:
    figure, (left, right) = _panels(2)
    _line(left, f1_by_p)
    left.set(xlabel="Exponent p, each at its best bandwidth", ylabel=_F1)
    for p, curve in beams.items():
        _line(right, curve.f1_by_beta, f"p = {p:g}")
    right.set_xscale("log", base=2)
    right.set(xlabel="Bandwidth β", ylabel=_F1)
    right.legend()
    left.set_ylim(right.get_ylim()[0], max(left.get_ylim()[1], right.get_ylim()[1]))
    figure.savefig(path)


def beam(beams: Mapping[float, BeamCurve], path: Path) -> None:
    figure, (left, right) = _panels(2)
    widths = [str(width or "CRM") for width in WIDTHS]
    for p, curve in beams.items():
        left.plot(widths, [100 * f1 for f1 in curve.f1], "o-", label=f"p = {p:g}")
        right.plot(widths, curve.perplexity, "o-")
    left.set(xlabel="Beam width", ylabel=_F1)
    right.set(xlabel="Beam width", ylabel="Annotation perplexity", yscale="log")
    left.legend()
    figure.savefig(path)


def batch_size(curves: Mapping[str, StyleCurve], path: Path) -> None:
    figure, (axes,) = _panels(1)
    for name, curve in curves.items():
        _line(axes, {size: curve.accuracy(size) for size in BATCH_SIZES}, name)
    published = zip(*_PUBLISHED_ACCURACY.items(), strict=True)
    axes.plot(*published, "kx", label="Published: PLSA, SIFT words, 13 other styles")
    axes.set(xlabel="Photos in a batch", ylabel="Style accuracy (%)", ylim=(0, 103))
    axes.set_xticks([*BATCH_SIZES, 20])
    axes.legend(loc="lower right", fontsize="small")
    figure.savefig(path)


def confusion(curve: StyleCurve, path: Path) -> None:
    figure, panels = _panels(2)
    for axes, size in zip(panels, (BATCH_SIZES[0], BATCH_SIZES[-1]), strict=True):
        image = axes.imshow(curve.confusion[size], cmap="Blues", vmin=0, vmax=1)
        axes.set(title=f"Batches of {size}", xlabel="Style found", ylabel="True style")
        axes.grid(visible=False)
    figure.colorbar(image, ax=panels, label="Share of batches")
    figure.savefig(path)


def _panels(count: int) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(3 + 3 * count, 3.6), dpi=100, layout="constrained")
    panels = list(figure.subplots(1, count, squeeze=False)[0])
    for axes in panels:
        axes.grid(alpha=0.3)
    return figure, panels


def _line(axes: Axes, shares: Mapping[float, float], label: str | None = None) -> None:
    places = sorted(shares)
    axes.plot(places, [100 * shares[place] for place in places], "o-", label=label)
