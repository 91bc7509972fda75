"""`absa.repair` teaches a transformer to ignore what an audit found, and proves it."""

from collections.abc import Iterable
from contextlib import nullcontext
from os import PathLike
from typing import Any

from absa.api.audit import audit as run_audit
from absa.api.audit import earlier_audit, in_labels_of
from absa.api.load import ModelSource, load
from absa.api.rebalance import repairable, whole_number
from absa.base.errors import AbsaError
from absa.base.progress import Progress
from absa.base.seeding import derive_seed, generator
from absa.base.storage import FilePath
from absa.data.inputs import OneOrEach, as_examples
from absa.data.reading import Examples
from absa.data.words import by_text
from absa.records import Example
from absa.repairing.lessons import lessons_for
from absa.repairing.teaching import taught, transformer_of
from absa.results.audit import Audit
from absa.results.repaired import RepairedModel

_FEWEST_TEXTS = 100
_HELD_OUT, _MOST_HELD_OUT = 0.25, 2000


def repair(
    model: ModelSource,
    texts: Iterable[str | Example] | Any,
    audit: Audit | FilePath,
    *,
    aspect: OneOrEach = None,
    domain: OneOrEach = None,
    seed: int = 0,
    progress: bool = False,
) -> RepairedModel:
    """Teach a copy of a transformer to ignore an audit's shortcuts and biases, with no labels.

    It learns to answer alike with and without each `high` shortcut, and for all members of a group
    with a `high` bias, and to keep its other answers. Allowed findings are left. A quarter of the
    texts is held out, and on those the copy is set against the model that it was made from.

    Parameters
    ----------
    model : Model, or anything that `absa.load` takes
        A transformers model for sequence classification. It is not changed.
    texts : list of str or Example, pandas frame or Hugging Face dataset
        Texts like those that the model will get: at least 100, and better some thousands. Their
        labels, if they have any, serve only the proof.
    audit : Audit or path
        The model's audit, or the file that its `save` wrote.
    aspect, domain : str or list of str, optional
        For the texts that name none: one for all, or one for each.
    seed : int, default=0
        For the held-out texts and the training.
    progress : bool, default=False
        Whether to show each step, and its time left.

    Returns
    -------
    RepairedModel
        A `Model` that prints its proof. Its `save` writes a folder that transformers loads.

    Raises
    ------
    AbsaError
        If the model is of another kind, the texts are too few, or the audit has nothing to repair.

    Examples
    --------
    >>> import absa
    >>> name = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    >>> reviews = absa.read("reviews.csv")  # doctest: +SKIP
    >>> repaired = absa.repair(name, reviews, absa.audit(name, reviews))  # doctest: +SKIP
    >>> print(repaired)  # doctest: +SKIP
    >>> repaired.save("repaired")  # doctest: +SKIP
    """
    if isinstance(texts, str | PathLike):
        raise AbsaError(f"repair takes a list of texts, or absa.read({str(texts)[:60]!r}).")
    seed, earlier = whole_number(seed), earlier_audit(audit)
    findings, others = repairable(earlier)
    if earlier is None or not findings:
        raise AbsaError(" ".join(["the audit has no high shortcut or bias to repair.", *others]))
    examples = as_examples(texts, aspect, domain)
    grouped = by_text(examples)
    if len(grouped) < _FEWEST_TEXTS:
        raise AbsaError(
            f"a repair takes {_FEWEST_TEXTS} different texts, not {len(grouped)}. Give more; they "
            "need no labels."
        )
    old = load(model)
    # Whatever would stop the proof is found before the training.
    transformer_of(old)
    old.check(examples)
    in_labels_of(old, earlier.record)
    keys = sorted(grouped, key=lambda key: derive_seed("repair", seed, key))
    count = min(round(_HELD_OUT * len(keys)), _MOST_HELD_OUT)
    held_out = [example for key in keys[:count] for example in grouped[key]]
    learnt = [example for key in keys[count:] for example in grouped[key]]
    lessons = lessons_for(findings, learnt, generator("lessons", seed))
    with Progress(1).piece("repairing", 1) if progress else nullcontext():
        new = taught(old, lessons, seed)
    proof = run_audit(
        new,
        Examples.like(examples, held_out),
        against=old,
        recheck=earlier,
        allow=earlier.record.allowed,
        seed=seed,
        progress=progress,
    )
    return RepairedModel(**vars(new), proof=proof, repaired=tuple(each.what for each in findings))
