"""An explanation is one method's result for one text, with all that is needed to show it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from absa.rationales.ranking import Ranked
from absa.rationales.spans import spans
from absa.records import Indices, Probe, Span
from absa.report.pages.html import notebook_html
from absa.report.terminal import case_text
from absa.saliency.noise import NEGLIGIBLE

_QUOTED = 12
# For a saved claim that has no text. It was checked with the words hidden, which may mean masked.
_HIDDEN_FLIPS = "With {} hidden, the label changes"
_HIDDEN_KEEPS = "Hiding all but {} keeps it"


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """One method's scores and rationale for one text.

    Attributes
    ----------
    id, text, words, offsets, aspect
        As in the `Example`.
    label : str
        The model's prediction.
    for_label : str
        The label that the scores are for: the prediction, unless another was asked for.
    probabilities, probabilities_alone, probabilities_without : dict
        Of each label: on the whole text, on the rationale alone, and without the rationale.
    method : str
        Its name, also if it was chosen by default.
    scores : tuple
        One a word. None for the words that the model never saw.
    ranking : tuple of int
        The words that the model saw, best first. Rationales and measures follow it. For "search"
        it is the order that was found, which can differ from that of the scores.
    signed : bool
        If so, a positive score speaks for the label. If not, it only says that the word matters.
    unclear : tuple of int
        The words whose effect is negligible, or within its own error.
    rationale : tuple of int
        The chosen words. It can be empty.
    note : str
        Why the rationale is empty, or why the scores should not be believed. Usually "".
    queries : int
        How many variants of the text the method asked the model about.
    check : str
        For "search": the fewest words found whose deletion changes the label, and that keep it
        alone. `diagnostics["flipping"]` and `["keeping"]` have the `text` that the model was given.
    truncated : bool
        Whether the text is longer than the model takes.
    diagnostics : dict
        What the method knows of its own error.
    gold_label, human_rationales
        From the example, if it has them.
    """

    id: str
    text: str
    words: tuple[str, ...]
    offsets: tuple[Span, ...]
    aspect: str | None
    label: str
    for_label: str
    probabilities: dict[str, float]
    method: str
    scores: tuple[float | None, ...]
    ranking: Indices
    signed: bool
    unclear: Indices
    rationale: Indices
    note: str
    probabilities_alone: Mapping[str, float] | None
    probabilities_without: Mapping[str, float] | None
    queries: int
    truncated: bool
    diagnostics: Mapping[str, Any]
    gold_label: str | None
    human_rationales: tuple[Indices, ...]

    @property
    def words_seen(self) -> int:
        return len(self.scores) - self.scores.count(None)

    @property
    def check(self) -> str:
        """Say what `search` found that the fewest words do. It is "" for other methods."""
        if "flipping" not in self.diagnostics:
            return ""
        flipping, keeping = self.diagnostics["flipping"], self.diagnostics["keeping"]
        sentences = []
        if flipping is None:
            sentences.append("No words were found whose removal changes the label.")
        else:
            form = "Without {}, the label changes" if "text" in flipping else _HIDDEN_FLIPS
            sentences.append(self._claim(form, flipping, self._quote(flipping["words"])))
        if keeping is not None:
            form = "{} alone keeps it" if "text" in keeping else _HIDDEN_KEEPS
            quote = keeping.get("text") or self._quote(keeping["words"])
            sentences.append(self._claim(form, keeping, quote))
        if flipping and len(flipping["words"]) <= _QUOTED:
            sentences += self._which_copies(flipping["words"])
        return " ".join(sentences)

    def _claim(self, form: str, claim: Mapping[str, Any], quote: str) -> str:
        count = len(claim["words"])
        sentence = form.format(f'"{quote}"' if count <= _QUOTED else f"a set of {count} words")
        return f"{sentence[0].upper()}{sentence[1:]} ({self.label} {claim['probability']:.2f})."

    def _quote(self, words: Sequence[int]) -> str:
        runs = ((self.offsets[start][0], self.offsets[end - 1][1]) for start, end in spans(words))
        return " … ".join(self.text[start:end] for start, end in runs)

    def _which_copies(self, words: Sequence[int]) -> list[str]:
        """Say which copy is meant of each quoted phrase that stands in the text more than once."""
        folded = [word.casefold() for word in self.words]
        named = []
        for start, end in spans(words):
            phrase = folded[start:end]
            copies = [at for at in range(len(folded)) if folded[at : at + len(phrase)] == phrase]
            if len(copies) > 1:
                quote = self._quote(range(start, end))
                named.append(f'copy {copies.index(start) + 1} of "{quote}"')
        if not named:
            return []
        return [f"Of words that repeat, only these were removed: {', '.join(named)}."]

    def clear_scores(self) -> dict[int, float]:
        """Return the scores of the words with a clear effect, by index, largest in size first."""
        unclear = set(self.unclear)
        clear = [(word, s) for word, s in enumerate(self.scores) if s and word not in unclear]
        return dict(sorted(clear, key=lambda pair: -abs(pair[1])))

    def to_dict(self) -> dict[str, Any]:
        """Return its fields, as `absa explain --json` prints them."""
        return asdict(self)

    def __str__(self) -> str:
        return case_text([self])

    def _repr_html_(self) -> str:
        return notebook_html(cases=[[self]])


def explanation_of(ranked: Ranked, rationale: Indices, probe: Probe | None = None) -> Explanation:
    example, saliency = ranked.example, ranked.saliency
    before, after = saliency.first_seen, len(example.words) - saliency.seen.stop
    return Explanation(
        id=example.id,
        text=example.text,
        words=example.words,
        offsets=example.offsets,
        aspect=example.aspect,
        label=saliency.label,
        for_label=saliency.for_label,
        probabilities=dict(saliency.probabilities),
        method=saliency.method,
        scores=(None,) * before + saliency.scores + (None,) * after,
        ranking=ranked.order,
        signed=saliency.signed,
        unclear=saliency.unclear,
        rationale=rationale,
        note=_note(ranked, rationale),
        probabilities_alone=probe.alone if probe else None,
        probabilities_without=probe.without if probe else None,
        queries=saliency.queries,
        truncated=before + after > 0,
        diagnostics=dict(saliency.diagnostics),
        gold_label=example.label,
        human_rationales=example.rationales,
    )


def _note(ranked: Ranked, rationale: Indices) -> str:
    saliency, parts = ranked.saliency, []
    if saliency.mostly_noise:
        more = "queries" if "relative_error" in saliency.diagnostics else "points"
        parts.append(f"These scores are mostly noise. They need more {more}.")
    elif saliency.diagnostics.get("precision_reached") is False:
        parts.append(f"Not yet sure after {saliency.queries} queries: more could change the words.")
    if not ranked.supporting:
        parts.append(_why_no_word(ranked))
    if fillers := len(set(rationale) - ranked.supporting):
        parts.append(
            f"Chosen without clearly speaking for the label: {fillers} of {len(rationale)} words."
        )
    return " ".join(parts)


def _why_no_word(ranked: Ranked) -> str:
    saliency = ranked.saliency
    if len(saliency.unclear) < len(ranked):
        return f"No word clearly speaks for {saliency.for_label}."
    if max(map(abs, saliency.scores)) >= NEGLIGIBLE:
        return "No word's effect is larger than its own error."
    if saliency.method.startswith("occlusion"):
        return (
            f"No single word moves the probability by {NEGLIGIBLE}. If several say the same, "
            "lime finds them."
        )
    return f"No word has an effect: every score is below {NEGLIGIBLE}."
