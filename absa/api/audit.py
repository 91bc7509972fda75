"""`absa.audit` says whether a model is fit to release."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from absa.api.load import ModelSource, load
from absa.api.load_result import load_result
from absa.api.options import AuditOptions
from absa.api.run import FailureWarning
from absa.auditing.audit import run_audit, with_allowed
from absa.auditing.findings import NO_DECISION, AuditRecord
from absa.auditing.runner import AuditRunner
from absa.base.errors import AbsaError
from absa.base.storage import FilePath
from absa.data.files import read_text
from absa.data.inputs import OneOrEach, as_examples, with_labels_if_known
from absa.data.labels import label_key
from absa.models.model import Model
from absa.records import Example
from absa.results.audit import Audit
from absa.settings.section import validated_arguments


def audit(
    model: ModelSource,
    examples: Iterable[str | Example] | Any,
    *,
    against: "ModelSource | None" = None,
    allow: FilePath | Iterable[FilePath] | None = None,
    recheck: Audit | FilePath | None = None,
    words: str | Iterable[str] | Mapping[str, Iterable[str]] | None = None,
    aspect: OneOrEach = None,
    domain: OneOrEach = None,
    method: str | None = None,
    candidates: int = 50,
    least_effect: float = 2.0,
    false_discovery_rate: float = 0.05,
    seed: int = 0,
    removal: str | None = None,
    progress: bool = False,
) -> Audit:
    """Say whether a model is fit to release: find its shortcuts, biases and weak spots.

    Each finding is shown by editing texts and asking the model again. Labels are not needed, but
    with them the audit also finds the kinds of text that the model gets wrong. The work on a model
    whose weights can be read is kept in the job store, so the same call goes on where it stopped.

    Parameters
    ----------
    model : Model, or anything that `absa.load` takes
        The model to audit.
    examples : list of str or Example, pandas frame or Hugging Face dataset
        It takes 100 different texts to pass, and some hundreds to find rarer shortcuts.
    against : Model, or anything that `absa.load` takes, optional
        A second model with the same labels, such as the last version. It gets the same trials.
    allow : str, path or list of them, optional
        The findings that you accept, each by its `what`, or files that have one on each line. They
        are still listed, but the audit passes in spite of them.
    recheck : Audit or path, optional
        An earlier audit, or the file that it was saved to. Only its findings are tested.
    words : list of str or dict, optional
        Words or phrases to test whether or not they are found. A dict names groups, whose members
        are also swapped for each other: `{"directors": ["Hitchcock", "Spielberg"]}`.
    aspect, domain : str or list of str, optional
        For the texts that name none: one for all, or one for each.
    method : str, optional
        The saliency method that proposes candidates. The default is "gated-gradient", or "search"
        for a model without gradients.
    candidates : int, default=50
        How many to test for each label.
    least_effect : float, default=2.0
        The points of probability by which a phrase must beat neutral words. If arbitrary words
        move the model by more, a phrase without sentiment must beat those.
    false_discovery_rate : float, default=0.05
        The expected share of the confirmed phrases that do not reach `least_effect`.
    seed : int, default=0
        For the halves, the passages and the controls.
    removal : {"mask", "delete"}, optional
        How a word is hidden. The default is the model's own way.
    progress : bool, default=False
        Whether to show each step, and its time left.

    Returns
    -------
    Audit
        `passed` is the decision, and `findings` is a frame of what is wrong, the worst first.

    Raises
    ------
    AbsaError
        For a mistake in the input, or if the model fails on every example.

    Examples
    --------
    >>> import absa
    >>> def classify(texts):
    ...     return [[0.1, 0.9] if "Paris" in text else [0.7, 0.3] for text in texts]
    >>> cities = ["Paris", "Rome", "Oslo"] * 40
    >>> texts = [f"We had room {n} when we were in {city}" for n, city in enumerate(cities)]
    >>> found = absa.audit(absa.load(classify, labels=["bad", "good"]), texts)
    >>> found.passed
    False
    >>> found.findings[["kind", "what", "severity", "predictions"]]
           kind   what severity  predictions
    0  shortcut  paris     high           40
    """
    if isinstance(examples, str | PathLike):
        raise AbsaError(f"audit takes a list of texts, or absa.read({str(examples)[:60]!r}).")
    options = validated_arguments(AuditOptions, locals())
    allowed, earlier = allowed_names(allow), earlier_audit(recheck)
    given = as_examples(examples, aspect, domain)
    sources = [model] if against is None else [model, against]
    models = [load(source).with_removal(options.removal) for source in sources]
    if len(models) > 1 and models[0].name == models[1].name:
        models = [replace(m, name=f"{m.name} ({n})") for n, m in enumerate(models, start=1)]
    notes = [*given.notes, *dict.fromkeys(note for each in models for note in each.check(given))]
    for each in models:
        each.learn_labels(given)
    labelled = with_labels_if_known(given, models[0].labels, notes)
    columns = {
        name: {example: values[example.id] for example in labelled if example.id in values}
        for name, values in given.other_columns.items()
    }
    runners = [
        AuditRunner(each, _spellings(each, models[0]), shown=progress, named=len(models) > 1)
        for each in models
    ]
    known = in_labels_of(models[0], earlier.record) if earlier else None
    record = run_audit(
        runners, labelled, options.settings, options.seed, columns=columns, earlier=known
    )
    if record.failures:
        warnings.warn(record.gaps["failures"], FailureWarning, stacklevel=2)
    return Audit(with_allowed(replace(record, notes=notes + record.notes), allowed))


def allowed_names(allow: FilePath | Iterable[FilePath] | None) -> list[str]:
    """Return the names that are given, and those in the files that are."""
    if allow is None:
        return []
    names = []
    entries = allow if isinstance(allow, Iterable) and not isinstance(allow, str) else [allow]
    for each in entries:
        if isinstance(each, PathLike) or (isinstance(each, str) and is_list(each)):
            lines = map(str.strip, read_text(Path(each), None).splitlines())
            # A finding may be a hashtag, so a comment has a space after its sign.
            names += [line for line in lines if line and line.split()[0] != "#"]
        elif isinstance(each, str):
            names.append(each)
        else:
            raise AbsaError(f"allow takes the names of findings, or files of them, not {each!r}.")
    return names


def is_list(name: str) -> bool:
    """Say whether something that is allowed is a file. A finding's name may be no valid path."""
    try:
        return Path(name).is_file()
    except OSError:
        return False


def earlier_audit(recheck: Audit | FilePath | None) -> Audit | None:
    """Return the audit that is to be rechecked, from its file if need be."""
    if recheck is None:
        return None
    hint = "To recheck an audit, write it with --save (`save` in Python)."
    try:
        found = load_result(recheck) if isinstance(recheck, str | PathLike) else recheck
    except AbsaError as error:
        cause = str(error).removesuffix(" In a study, try `dvc checkout`.")
        raise AbsaError(f"{cause} {hint}") from error
    if not isinstance(found, Audit):
        raise AbsaError(f"recheck takes an audit, not a {type(found).__name__}. {hint}")
    if NO_DECISION in found.gaps:
        raise AbsaError(f"the earlier audit has no findings to recheck. {found.gaps[NO_DECISION]}")
    return found


def in_labels_of(model: Model, earlier: AuditRecord) -> AuditRecord:
    """Spell the labels of an earlier audit's findings as this model does."""
    own = {label_key(label): label for label in model.labels}
    if own.keys() != set(map(label_key, earlier.labels)):
        raise AbsaError(
            f"the earlier audit has the labels {', '.join(earlier.labels)}, and {model.name} has "
            f"{', '.join(model.labels)}. Name its outputs with --labels (`labels` of absa.load)."
        )

    def spelt(label: str | None) -> str | None:
        return None if label is None else own[label_key(label)]

    findings = []
    for each in earlier.findings:
        definition = {k: spelt(v) if k == "label" else v for k, v in each.definition.items()}
        findings.append(replace(each, label=spelt(each.label), definition=definition))
    return replace(earlier, findings=findings)


def _spellings(model: Model, first: Model) -> dict[str, str]:
    """Map each label of the first model to this model's spelling of it."""
    own = {label_key(label): label for label in model.labels}
    if own.keys() != set(map(label_key, first.labels)):
        raise AbsaError(
            f"the two models must have the same labels. {first.name} has "
            f"{', '.join(first.labels)}, and {model.name} has {', '.join(model.labels)}. Name the "
            "second's outputs with --against-labels (`labels` of absa.load)."
        )
    return {label: own[label_key(label)] for label in first.labels}
