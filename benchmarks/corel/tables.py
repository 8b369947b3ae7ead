"""Our figures beside the published ones, as rows of text."""

from scipy import stats

from benchmarks.corel.curves import BATCH_SIZES, StyleCurve
from benchmarks.corel.runs import Run

Table = list[list[str]]
"""The first row is the heading."""

_HEADLINE = {
    "gaussian": ("CRM, Gaussian", "16 / 19 / 17", "106"),
    "minkowski": ("CRM, Minkowski", "21 / 25 / 23", "119"),
    "beam": ("BS-CRM, Minkowski", "22 / 27 / 24", "130"),
    "plsa few": ("PLSA, no style", "4 / 9 / 5", "57"),
    "plsa full photo": ("PLSA, style by photo", "13 / 23 / 16", "106"),
    "plsa full batch": ("PLSA, style by batch", "25 / 39 / 31", "141"),
    "grid batch": ("BS-CRM with style by batch, grid features", "none", "none"),
    "siglip batch": ("BS-CRM with style by batch, SigLIP 2", "none", "none"),
}
_T_TESTS = (
    ("Minkowski against Gaussian, CRM", "minkowski", "gaussian", "≤ 0.00004"),
    ("Beam search against none, Minkowski", "beam", "minkowski", "≤ 0.08"),
    ("Both together", "beam", "gaussian", "≤ 0.00001"),
    ("Default with style against BS-CRM, Minkowski", "grid batch", "beam", "none"),
    ("Default against plain CRM, SigLIP 2 with style", "siglip batch", "siglip crm", "none"),
)
_WAYS = ("photo", "batch", "assignment")
_MEASURES = ["Image-wise F", "Per-word F1", "Style accuracy"]


def headline(runs: dict[str, Run]) -> Table:
    table = [["Model", "Published P / R / F1", "N+", "Our P / R / F1", "N+", "Image-wise F"]]
    for key, published in _HEADLINE.items():
        s = runs[key].result.scores
        ours = f"{_percent(s.precision)} / {_percent(s.recall)} / **{_percent(s.f1)}**"
        table.append([*published, ours, str(s.recalled), _percent(s.photo_f)])
    return table


def settings(runs: dict[str, Run]) -> Table:
    table = [["Model", "Chosen", "Held-out photos", "F1 on those"]]
    for key, (name, _, _) in _HEADLINE.items():
        if key != "plsa full photo":
            tuned = runs[key].tuned
            table.append([name, tuned.chosen, f"{tuned.held_out:,}", _percent(tuned.f1)])
    return table


def t_tests(runs: dict[str, Run]) -> Table:
    table = [["Comparison", "Mean gain in a word's F1", "Our p-value", "Published"]]
    for name, new, old, published in _T_TESTS:
        ours, theirs = (runs[key].result.scores.words for key in (new, old))
        gains = [ours[word].f1 - theirs[word].f1 for word in ours]
        chance = stats.ttest_1samp(gains, 0).pvalue if any(gains) else 1.0
        table.append([name, f"{100 * sum(gains) / len(gains):+.1f}", f"{chance:.2g}", published])
    return table


def eight_methods(runs: dict[str, Run]) -> Table:
    names = {"plsa few": "Baseline, few topics", "plsa many": "Baseline, many topics"}
    for use, variant in (("appearance", "Appearance only"), ("full", "Appearance and tags")):
        names |= {f"plsa {use} {way}": f"{variant}, by {way}" for way in _WAYS}
    names["plsa full tempered"] = "*As `train` makes it: appearance and tags, tempered, by batch*"
    return [["Method", *_MEASURES], *([name, *_measures(runs[key])] for key, name in names.items())]


def wrapper(runs: dict[str, Run]) -> Table:
    table = [["Features", "Style", *_MEASURES]]
    for features, name in (("grid", "Grid"), ("siglip", "SigLIP 2")):
        for way in ("none", *_WAYS):
            style = way if way == "none" else f"by {way}"
            table.append([name, style, *_measures(runs[f"{features} {way}"])])
    return table


def batch_size(curves: dict[str, StyleCurve]) -> Table:
    rows = ([name, *(_percent(c.accuracy(n)) for n in BATCH_SIZES)] for name, c in curves.items())
    return [["Photos in a batch", *map(str, BATCH_SIZES)], *rows]


def _measures(run: Run) -> list[str]:
    scores, accuracy = run.result.scores, run.result.style_accuracy
    styles = "" if accuracy is None else _percent(accuracy)
    return [_percent(scores.photo_f), _percent(scores.f1), styles]


def _percent(share: float) -> str:
    return f"{100 * share:.1f}"
