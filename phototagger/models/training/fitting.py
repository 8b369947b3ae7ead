"""The one way in: examples and a method give a tuned annotator."""

import numpy as np

from phototagger.domain.arrays import Floats
from phototagger.domain.progress import Progress, silent
from phototagger.models.scaling import Scaling, unit
from phototagger.models.training.examples import Examples
from phototagger.models.training.plsa import tune_plsa
from phototagger.models.training.recipe import PLSA, Options, StyleUse, Tuned
from phototagger.models.training.relevance import tune_relevance
from phototagger.models.training.validation import Validation, make_folds

_LEAST_SPREAD = 1e-3


def fit_scaling(features: Floats) -> Scaling:
    """A grid's numbers have different units and are z-scored. One region is compared by angle."""
    centre = features.mean(axis=(0, 1), dtype=np.float64).astype(np.float32)
    if features.shape[1] == 1:
        return Scaling(centre)
    return Scaling(centre, np.maximum(features.std(axis=(0, 1)), _LEAST_SPREAD))


def hold_out(examples: Examples, scaling: Scaling) -> Validation:
    signatures = unit(scaling.apply(examples.features).reshape(len(examples), -1))
    return Validation(examples, make_folds(examples, signatures))


def fit(
    examples: Examples,
    method: str,
    options: Options,
    progress: Progress = silent,
) -> Tuned:
    """Tune on held-out photos, then train on all."""
    scaling = fit_scaling(examples.features)
    validation = hold_out(examples, scaling)
    if options.styles == StyleUse.NONE:
        validation = Validation(examples.without_styles(), validation.folds)
    if method == PLSA:
        return tune_plsa(validation, options, progress)
    return tune_relevance(validation, scaling, method, options, progress)
