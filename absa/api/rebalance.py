"""`absa.rebalance` changes training data so that an audit's findings are not learnt again."""

from collections.abc import Mapping
from operator import index
from typing import Any

from pandas import DataFrame

from absa.api.audit import earlier_audit
from absa.auditing.findings import Finding
from absa.base.errors import AbsaError
from absa.base.storage import FilePath
from absa.data.tabular import frames
from absa.data.tabular.columns import Columns
from absa.repairing.rebalancing import rebalanced
from absa.results.audit import Audit


def rebalance(
    train: Any,
    audit: Audit | FilePath,
    *,
    columns: Mapping[str, str] | None = None,
    seed: int = 0,
) -> DataFrame:
    """Return training data in which an audit's shortcuts and biased words no longer tell the label.

    Each `high` shortcut is added to rows of the other labels, until all have it equally often. The
    members of a group with a `high` bias are swapped for each other. Allowed findings are left.
    Train on the result, and prove it with `absa.audit(new, texts, against=old, recheck=audit)`.

    Parameters
    ----------
    train : pandas frame or Hugging Face dataset
        The rows that the model was trained on, with their texts and labels. It is not changed.
    audit : Audit or path
        The model's audit, or the file that its `save` wrote.
    columns : dict, optional
        For a field such as "text" or "label", the column that holds it, as for `absa.read`.
    seed : int, default=0
        For which rows are changed, and where.

    Returns
    -------
    DataFrame
        The same rows and columns in the same order, and the column `rebalanced`, which says of each
        row which shortcut it had and what was changed. `attrs["notes"]` has a sentence for each
        finding, with its rows' labels.

    Raises
    ------
    AbsaError
        If the table has no texts or no labels, or `audit` is no audit.

    Examples
    --------
    >>> import absa, pandas
    >>> def classify(texts):
    ...     return [[0.9, 0.1] if "#ad" in text else [0.2, 0.8] for text in texts]
    >>> texts = [f"We had room {n} for a night" + ("", " #ad")[n % 2] for n in range(120)]
    >>> found = absa.audit(absa.load(classify, labels=["bad", "good"]), texts)
    >>> train = pandas.DataFrame({"text": ["Cold tea #ad", "Fine tea"], "label": ["bad", "good"]})
    >>> absa.rebalance(train, found)
               text label   rebalanced
    0  Cold tea #ad   bad    has "#ad"
    1  Fine tea #ad  good  added "#ad"
    """
    if not frames.is_frame(train):
        raise AbsaError(
            f"rebalance takes a pandas frame or one split of a dataset, not a "
            f"{type(train).__name__}. For a file, use pandas.read_csv or `absa rebalance`."
        )
    table = train if isinstance(train, DataFrame) else train.to_pandas()
    chosen = {field: str(name or "") for field, name in (columns or {}).items()}
    places = Columns(chosen).places([*map(str, table.columns)], "the table")
    if "label" not in places:
        raise AbsaError(
            "the table has no column of labels. Name it with --column label=NAME (`columns` in "
            "Python). For texts without labels there is absa repair."
        )
    findings, others = repairable(audit)
    changed, notes = rebalanced(table, places, findings, whole_number(seed))
    if not findings:
        notes.append("The audit has no high shortcut or bias, so no row is changed.")
    changed.attrs["notes"] = notes + others
    return changed


def repairable(audit: Audit | FilePath | None) -> tuple[list[Finding], list[str]]:
    """Return the shortcuts and biases that fail an audit, and a sentence for each other cause."""
    found = earlier_audit(audit)
    if found is None:
        raise AbsaError("give the model's audit, or the file that its `save` wrote.")
    blocking = found.record.blocking
    findings = [each for each in blocking if each.kind in ("shortcut", "bias")]
    others = [each for each in blocking if each not in findings]
    return findings, [
        f"Not mended here: {each.kind}, {each.what}. {each.advice}" for each in others
    ]


def whole_number(seed: int) -> int:
    try:
        return index(seed)
    except TypeError:
        raise AbsaError(f"seed must be a whole number, not {seed!r}.") from None
