"""The shortest top of a ranking that keeps the model's prediction when it stands alone."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from absa.models.classifier import Classifier, Query
from absa.rationales.ranked import Ranked
from absa.rationales.selector import Selector
from absa.records import Indices
from absa.settings.models import Removal


def shortest_sufficient(
    classifier: Classifier, texts: Sequence[Ranked], selector: Selector, removal: Removal
) -> list[Indices]:
    """The label must stay, with the selector's share of its probability.

    Sizes are tried in turn: more words can lose a prediction that fewer kept.
    """
    found = [tuple(range(len(ranked))) for ranked in texts]
    waiting = list(range(len(texts)))
    for size in count(1):
        waiting = [index for index in waiting if size < len(texts[index])]
        if not waiting:
            break
        tried = {index: texts[index].top(size, selector.span_cost) for index in waiting}
        queries = [
            Query(example, np.isin(np.arange(len(example.words)), words)[None])
            for index, words in tried.items()
            for example in [texts[index].example]
        ]
        waiting = []
        for index, [row] in zip(tried, classifier.probabilities(queries, removal), strict=True):
            whole = texts[index].saliency
            same_label = classifier.labels[row.argmax()] == whole.label
            if same_label and row.max() >= selector.value * whole.probabilities[whole.label]:
                found[index] = tried[index]
            else:
                waiting.append(index)
    return found
