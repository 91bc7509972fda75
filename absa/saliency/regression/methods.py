"""LIME and KernelSHAP each fit a weighted regression from masks to the label's probability."""

from collections.abc import Callable, Sequence
from typing import Literal, Self

import numpy as np
import regex
from pydantic import model_validator

from absa.base.seeding import derive_seed
from absa.records import Floats, Mask
from absa.saliency.regression.budget import Budget, Regression
from absa.saliency.regression.features import FeatureModel
from absa.saliency.task import Method, Task, WordScores
from absa.settings.section import Positive

# LIME's ridge penalty and its one unmasked row do not grow with the number of samples, so what
# it converges to depends a little on that number. This is the paper's.
SAMPLES = 10_000
_HIDDEN = "_"
# In place of the kernel's infinite weight on the full and the empty text, which makes the values
# add up to the difference between the two.
_ANCHOR = 1e7


class LimeOptions(Budget):
    estimator: Literal["surrogate", "package"] = "surrogate"
    features: Literal["positions", "types"] = "positions"
    words_only: bool = False
    kernel_width: Positive = 25.0

    @model_validator(mode="after")
    def _package_takes_a_number(self) -> Self:
        if self.estimator == "package" and (self.precision or not self.queries):
            raise ValueError(
                "estimator: package takes its number of samples as queries, and no precision"
            )
        return self


def kernel_weights(features: int, width: float) -> Floats:
    """Return the weights of masks that hide 0, 1, ... all of the features."""
    distance = 100 * (1 - np.sqrt(1 - np.arange(features + 1) / features))
    return np.asarray(np.exp(-(distance**2) / (2 * width**2)))


def lime_regression(features: int, width: float) -> Regression:
    """Return the regression that the `lime` package fits on average.

    It has one unmasked row, and its other rows are spread evenly over the sizes of a mask.
    """
    rows = np.array([1, *[(SAMPLES - 1) / features] * features])
    return Regression(tuple((rows * kernel_weights(features, width)).tolist()), ridge=1.0)


def _lime(tasks: Sequence[Task], options: LimeOptions) -> list[WordScores]:
    """Score the words by a weighted ridge regression from masks to the label's probability."""
    return [_lime_of(task, options) for task in tasks]


def _lime_of(task: Task, options: LimeOptions) -> WordScores:
    vary = _are_words(task.words) if options.words_only else None
    if vary is not None and not vary.any():
        return WordScores(np.zeros(len(vary)), 1)
    model = FeatureModel(task, types=options.features == "types", vary=vary)
    if options.estimator == "surrogate":
        return model.fit("lime", lime_regression(model.size, options.kernel_width), options)
    seed = derive_seed("lime", *task.seed)
    found = package_lime(model, model.size, options.most_queries, options.kernel_width, seed)
    return WordScores(model.by_word(found), model.queries)


def _are_words(tokens: Sequence[str]) -> Mask:
    """Tell which tokens count as words in Wang et al.'s benchmark.

    Tokens such as ',' and "'s" do not, and in Chinese only Han characters do.
    """
    chinese = np.array([regex.match(r"\p{Han}", token) is not None for token in tokens])
    if chinese.any():
        return chinese
    return np.array([regex.match(r"\w", token) is not None for token in tokens])


LIME = Method(_lime, Budget.rows, LimeOptions, hides_words=True)


def package_lime(
    ask: Callable[[Mask], Floats], features: int, samples: int, kernel_width: float, seed: int
) -> Floats:
    """Have the `lime` package draw the masks and fit the coefficients, as both papers did.

    The package works on strings, so it is given one placeholder a feature, and each string
    that it makes is read back as a mask. The user's own words never pass through it.
    """
    # Imported here because it is slow to import.
    from lime.lime_text import LimeTextExplainer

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


def shapley_regression(features: int) -> Regression:
    between = [(features - 1) / (hidden * (features - hidden)) for hidden in range(1, features)]
    return Regression((_ANCHOR, *between, _ANCHOR), ridge=0.0)


def _kernel_shap(tasks: Sequence[Task], options: Budget) -> list[WordScores]:
    """Estimate Shapley values by a weighted regression on masks (Lundberg and Lee 2017)."""
    return [
        FeatureModel(task).fit("kernel-shap", shapley_regression(len(task.seen)), options)
        for task in tasks
    ]


KERNEL_SHAP = Method(_kernel_shap, Budget.rows, Budget, hides_words=True)
