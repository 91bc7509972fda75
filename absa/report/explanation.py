"""One method's result for one text, with all that is needed to show it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from absa.rationales.ranking import Ranked
from absa.rationales.spans import spans
from absa.records import Indices, Probe, Span
from absa.saliency.noise import NEGLIGIBLE

_QUOTED = 12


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
        For "search": the fewest words found that change the label, and that keep it.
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
        """What `search` found that the fewest words do, in a sentence. "" for other methods."""
        parts = []
        for key, form in (
            ("flipping", "Without {}, the label changes"),
            ("keeping", "{} alone keeps it"),
        ):
            if found := self.diagnostics.get(key):
                words = " … ".join(" ".join(self.words[a:b]) for a, b in spans(found["words"]))
                named = (
                    f'"{words}"'
                    if len(found["words"]) <= _QUOTED
                    else f"a set of {len(found['words'])} words"
                )
                parts.append(f"{form.format(named)} ({self.label} {found['probability']:.2f}).")
            elif key in self.diagnostics:
                parts.append("No words were found whose removal changes the label.")
        return " ".join(part[0].upper() + part[1:] for part in parts)

    def clear_scores(self) -> dict[int, float]:
        """The scores of the words with a clear effect, by index, the largest in size first."""
        unclear = set(self.unclear)
        clear = [(word, s) for word, s in enumerate(self.scores) if s and word not in unclear]
        return dict(sorted(clear, key=lambda pair: -abs(pair[1])))

    def to_dict(self) -> dict[str, Any]:
        """Its fields, as `absa explain --json` prints them."""
        return asdict(self)

    def _repr_html_(self) -> str:
        # Here, because that module needs this one.
        from absa.report.pages.html import notebook_html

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
