"""KernelSHAP (Lundberg and Lee 2017): Shapley values as a weighted regression on masks."""

from collections.abc import Sequence

from absa.saliency.regression.budget import Budget, Regression
from absa.saliency.regression.oracle import Oracle
from absa.saliency.task import Method, Task, WordScores

# In place of the kernel's infinite weight on the full and the empty text, which makes the values
# add up to the difference between the two.
_ANCHOR = 1e7


def shapley_regression(features: int) -> Regression:
    between = [(features - 1) / (hidden * (features - hidden)) for hidden in range(1, features)]
    return Regression((_ANCHOR, *between, _ANCHOR), ridge=0.0)


def explain(tasks: Sequence[Task], options: Budget) -> list[WordScores]:
    return [Oracle(t).fit("kernel-shap", shapley_regression(len(t.seen)), options) for t in tasks]


METHOD = Method(explain, Budget.rows, Budget, hides_words=True)
