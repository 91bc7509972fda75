"""`absa.load_result` opens a saved result."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from absa.base.errors import AbsaError
from absa.base.storage import FilePath, as_record, read_json
from absa.rationales.ranking import rank, ranks_by_size
from absa.results.audit import Audit
from absa.results.evaluation import Evaluation
from absa.results.explanations import Explanations, SavedExplanations
from absa.results.opinions import Opinions, SavedOpinions
from absa.settings.rationale import Ranking


def load_result(path: FilePath) -> Explanations | Opinions | Evaluation | Audit:
    """Read what a result's `save`, or the flag `--save`, has written. It needs no model.

    Parameters
    ----------
    path : str or path
        A JSON file.

    Returns
    -------
    Explanations, Opinions, Evaluation or Audit
        As it was when it was saved.

    Examples
    --------
    >>> import absa
    >>> absa.explain(lambda texts: [[0.2, 0.8]] * len(texts), "A lovely view").save("found.json")
    >>> absa.load_result("found.json")[0].words
    ('A', 'lovely', 'view')
    """
    try:
        content = read_json(Path(path))
    except OSError as error:
        raise AbsaError(f"{path} cannot be read: {error.strerror}.") from error
    _add_rankings(content)
    if content.get("kind") == "evaluation":
        return as_record(content, Evaluation, str(path))
    if content.get("kind") == "opinions":
        return as_record(content, SavedOpinions, str(path)).opened()
    if content.get("kind") == "audit":
        return as_record(content, Audit, str(path))
    if content.get("kind") != "explanations":
        raise AbsaError(f"{path} is not a result that `save` has written.")
    saved = as_record(content, SavedExplanations, str(path))
    return Explanations(saved.explanations, saved.notes, saved.settings, saved.failures)


def _add_rankings(content: dict[str, Any]) -> None:
    """Give each explanation that was saved without a ranking the one that its scores had."""
    with suppress(KeyError, TypeError, AttributeError, ValueError):
        # Whatever is damaged is reported when the record is read.
        settings = Ranking(**content["settings"]["ranking"])
        for group in [content.get("explanations", []), *content.get("by_method", {}).values()]:
            for each in (each for each in group if "ranking" not in each):
                seen = [word for word, score in enumerate(each["scores"]) if score is not None]
                scores = [each["scores"][word] for word in seen]
                if ranks_by_size(each["method"], settings):
                    scores = [abs(score) for score in scores]
                each["ranking"] = [seen[at] for at in rank(scores, settings.ties, each["id"])]
