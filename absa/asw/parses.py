"""From parsed sentences to an example's groups. Words are matched by their characters' places."""

from collections.abc import Iterable, Iterator, Sequence

from absa.asw.lexicon import opinion_words
from absa.asw.rules import rule_groups
from absa.base.errors import AbsaError
from absa.data.corpora.conllu import Sentence
from absa.data.words import fold, letters_of
from absa.records import Example, Extraction, Group, Indices


class Parses:
    """Sentences by their characters, so that neither order nor spacing has to match."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._by_letters = {fold(sentence.text): sentence for sentence in sentences}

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
        """The fewest sentences that spell the text."""
        best: dict[int, list[Sentence]] = {0: []}
        for start in range(len(letters)):
            for end in range(start + 1, len(letters) + 1) if start in best else ():
                sentence = self._by_letters.get(letters[start:end])
                if sentence and (end not in best or len(best[start]) + 1 < len(best[end])):
                    best[end] = [*best[start], sentence]
        if len(letters) not in best:
            raise AbsaError(
                f"{name} has no parse from '{letters[max(best) :][:30]}' on. The parses' tokens "
                "must spell every text, spaces and case aside."
            )
        return best[len(letters)]


def _places(sentence: Sentence, at: int) -> Iterator[range]:
    """Each node's letters. The words of a token that they do not spell all take the whole of it."""
    place = range(at, at)
    for node in sentence.nodes:
        if node.spelling:
            place = range(place.stop, place.stop + len(fold(node.spelling)))
        yield place
