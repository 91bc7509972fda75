"""Choose the words that an opinion's label rests on, and check that it does rest on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from absa.asw.rule_table import NEGATORS
from absa.base.seeding import generator
from absa.data.function_words import closed_class_words
from absa.models.classifier import Query
from absa.models.model import Model
from absa.rationales.ranking import Ranked
from absa.rationales.selector import SelectorSettings
from absa.records import Example, Indices, Saliency
from absa.settings.rationale import Ranking

_SELECTOR = SelectorSettings(kind="threshold").selector(Ranking())


@dataclass(frozen=True)
class Faithfulness:
    """What hiding the evidence does to some opinions. The shares are in percent."""

    opinions: int
    # The label changes without the evidence, and without as many other words.
    changed: float
    changed_by_others: float
    # The label stays with only the target and the evidence, and with as many other words.
    kept: float
    kept_by_others: float

    def __str__(self) -> str:
        return (
            f"In a check on {self.opinions} of the opinions, hiding the evidence changed "
            f"{self.changed:.0f}% of the labels, and hiding as many other words "
            f"{self.changed_by_others:.0f}%. The evidence and the target alone kept "
            f"{self.kept:.0f}%, and other words in its place {self.kept_by_others:.0f}%."
        )


def evidence_of(example: Example, saliency: Saliency, phrases: Sequence[Indices]) -> Indices:
    """Return the words that speak most for the label, each with the opinion phrase that holds it.

    The target is the question, and so no evidence. Nor is a word like "the" or "is", which
    carries the words around it and tells a reader nothing.
    """
    in_phrases = {word for phrase in phrases for word in phrase}
    grammar = closed_class_words(example.words) - NEGATORS
    scores = np.array(saliency.scores)
    for word in saliency.seen:
        is_grammar = example.words[word].lower() in grammar and word not in in_phrases
        if is_grammar or word in example.target:
            scores[word] = 0
    ranked = Ranked(example, replace(saliency, scores=tuple(scores)), _SELECTOR.ranking)
    [chosen] = map(set, _SELECTOR.choose([ranked]))
    return tuple(sorted(chosen.union(*(phrase for phrase in phrases if chosen & set(phrase)))))


def check_evidence(model: Model, opinions: Sequence[tuple[Example, str, Indices]]) -> Faithfulness:
    """Ask the model about each opinion's label without its evidence, and with that alone."""
    queries = []
    for example, _, evidence in opinions:
        words = np.arange(len(example.words))
        others = [word for word in words if word not in evidence + example.target]
        drawn = generator("evidence", example.content).permutation(others)[: len(evidence)]
        chosen = np.array([np.isin(words, evidence), np.isin(words, drawn)])
        queries.append(
            Query(example, np.vstack([~chosen, chosen | np.isin(words, example.target)]))
        )
    answers = np.array(model.classifier.probabilities(queries, model.removal)).argmax(axis=2)
    labels = np.array([model.labels.index(label) for _, label, _ in opinions])
    same = (100 * (answers == labels[:, None]).mean(axis=0)).tolist()
    return Faithfulness(len(opinions), 100 - same[0], 100 - same[1], same[2], same[3])
