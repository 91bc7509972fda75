"""Find an example's groups in parsed sentences, matching words by their characters' places."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from absa.asw.lexicon import opinion_words
from absa.asw.rules import rule_groups
from absa.base.errors import AbsaError
from absa.data.corpora.conllu import Sentence
from absa.data.words import fold, letters_of
from absa.records import Example, Extraction, Group, Indices


class Parses:
    """This looks up sentences by their characters, so neither order nor spacing has to match."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._by_letters = {fold(sentence.text): sentence for sentence in sentences}
        # By first letter. Only these lengths need be tried at a place in a text.
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for letters in filter(None, self._by_letters):
            self._lengths[letters[0]].add(len(letters))

    def extract(self, example: Example, language: str) -> Extraction:
        letters, owner = letters_of(example.words)
        groups: list[Group] = []
        at = 0
        for sentence in self._covering(letters, example.id):
            places = list(_places(sentence, at))
            at = places[-1].stop

            def words(nodes: Indices, places: Sequence[range] = places) -> Indices:
                return tuple(sorted({owner[letter] for node in nodes for letter in places[node]}))

            found = rule_groups(sentence.nodes, opinion_words(language), language)
            groups += [Group(words(group.aspect), words(group.opinion)) for group in found]
        return Extraction(id=example.id, groups=tuple(dict.fromkeys(groups)))

    def _covering(self, letters: str, name: str) -> list[Sentence]:
        """Return the fewest sentences that spell the text."""
        # For each place that can be reached: by how many sentences, and where the last one starts.
        best = {0: (0, 0)}
        for start, letter in enumerate(letters):
            if start not in best:
                continue
            for length in self._lengths[letter]:
                end = start + length
                if end <= len(letters) and letters[start:end] in self._by_letters:
                    way = (best[start][0] + 1, start)
                    best[end] = min(best.get(end, way), way)
        if len(letters) not in best:
            raise AbsaError(
                f"{name} has no parse from '{letters[max(best) :][:30]}' on. The parses' tokens "
                "must spell every text, spaces and case aside."
            )
        cuts = [len(letters)]
        while cuts[-1]:
            cuts.append(best[cuts[-1]][1])
        return [self._by_letters[letters[start:end]] for start, end in pairwise(reversed(cuts))]


def _places(sentence: Sentence, at: int) -> Iterator[range]:
    """Yield the range of each node's letters.

    Where a token's words do not spell it, each of them gets the whole token.
    """
    place = range(at, at)
    for node in sentence.nodes:
        if node.spelling:
            place = range(place.stop, place.stop + len(fold(node.spelling)))
        yield place
