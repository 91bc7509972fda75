"""LIME as both papers ran it: the `lime` package draws the masks and fits the ridge."""

from collections.abc import Callable

import numpy as np
from lime.lime_text import LimeTextExplainer

from absa.records import Floats, Mask

_HIDDEN = "_"


def package_lime(
    ask: Callable[[Mask], Floats], features: int, samples: int, kernel_width: float, seed: int
) -> Floats:
    """The coefficient of each feature. `ask` gives the explained probability for each mask.

    The package works on strings, so it is given one placeholder a feature, and each string
    that it makes is read back as a mask. The user's own words never pass through it.
    """

    def answer(texts: list[str]) -> Floats:
        return ask(np.array([text.split() for text in texts]) != _HIDDEN)[:, None]

    explainer = LimeTextExplainer(
        kernel_width=kernel_width,
        feature_selection="none",
        split_expression=" ",
        bow=False,
        mask_string=_HIDDEN,
        random_state=seed,
    )
    explanation = explainer.explain_instance(
        " ".join("w" * features), answer, labels=(0,), num_features=features, num_samples=samples
    )
    return np.array([weight for _, weight in sorted(explanation.local_exp[0])])
