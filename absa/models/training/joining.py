"""Joining a sentence about another aspect to a training example.

Most sentences have one polarity throughout, so a classifier can do well without reading the aspect.
Beside a sentence with another label, it can't.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from absa.data.words import by_text, fold
from absa.models.tokens.tokenizer import ExampleTokenizer
from absa.records import Example

# How often any label will do, or else the neighbour's label would give away the example's.
_ANY_LABEL = 0.25
_TRIES = 30


class Joiner:
    """Draws neighbours from the shorter half of the training sentences in the example's domain.

    It uses torch's generator, whose state a checkpoint keeps.
    """

    def __init__(self, train: Sequence[Example], share: float, tokenizer: ExampleTokenizer) -> None:
        self._share, self._tokenizer = share, tokenizer
        # Each sentence is given as all the opinions on it.
        by_domain: dict[str | None, list[list[Example]]] = defaultdict(list)
        for opinions in by_text(train).values() if share else ():
            if all(opinion.aspect for opinion in opinions):
                by_domain[opinions[0].domain].append(opinions)
        self._short = {}
        for domain, sentences in by_domain.items():
            median = np.median([len(opinions[0].words) for opinions in sentences])
            self._short[domain] = [each for each in sentences if len(each[0].words) <= median]

    def draw(self, example: Example) -> list[Example]:
        """Return the example and a neighbour in a random order, or nothing if it stays alone."""
        sentences = self._short.get(example.domain)
        if not (sentences and example.aspect):
            return []
        joins, any_label, first, *draws = torch.rand(3 + _TRIES, device="cpu").tolist()
        if joins >= self._share:
            return []
        for draw in draws:
            opinions = sentences[int(draw * len(sentences))]
            neighbour = opinions[int(first * len(opinions) * 2) % len(opinions)]
            differs = any_label < _ANY_LABEL or neighbour.label != example.label
            if differs and _is_about_others(opinions, example) and self._fit(example, neighbour):
                return [example, neighbour] if first < 0.5 else [neighbour, example]
        return []

    def _fit(self, example: Example, neighbour: Example) -> bool:
        # A table holds every token that any mask could need, so it overstates a row's length.
        tables = [self._tokenizer.tokenize(each) for each in (example, neighbour)]
        return sum(len(table.ids) for table in tables) <= self._tokenizer.limit


def joined(parts: Sequence[Example], example: Example) -> Example:
    """Return the example with the text of both parts, one of which it is."""
    first, second = parts
    shift = len(first.text) + 1
    words_before = 0 if first is example else len(first.words)
    return replace(
        example,
        text=f"{first.text} {second.text}",
        words=first.words + second.words,
        offsets=first.offsets + tuple((a + shift, b + shift) for a, b in second.offsets),
        target=tuple(word + words_before for word in example.target),
        rationales=(),
    )


def run_on(whole: Example, first: Example) -> Example:
    """Make two joined sentences one, by a comma for the mark that ends the first."""
    last = len(first.words) - 1
    if first.words[last] not in (".", "!"):
        return whole
    start, end = first.offsets[last]
    words = (*whole.words[:last], ",", *whole.words[last + 1 :])
    return replace(whole, text=f"{whole.text[:start]},{whole.text[end:]}", words=words)


def _is_about_others(opinions: Sequence[Example], example: Example) -> bool:
    """Tell whether a sentence neither names nor judges the example's aspect."""
    aspect = fold(example.aspect or "")
    judged = (fold(opinion.aspect or "") for opinion in opinions)
    return aspect not in fold(opinions[0].text) and aspect not in judged
