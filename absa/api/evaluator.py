"""Training the evaluator of `absa.evaluate`. It is kept in the job store."""

import math
from collections.abc import Sequence

from absa.base.errors import AbsaError
from absa.data.checks import name_a_few
from absa.data.words import by_text, text_key
from absa.evaluation.evaluator import Evaluator
from absa.jobs.job import Job
from absa.jobs.running import run_jobs
from absa.models.aspects import check_aspects
from absa.models.loading.encoder import with_encoder_path
from absa.models.loading.pretrained import resolve
from absa.models.loading.study import study_model
from absa.records import Example
from absa.settings.models import EvaluatorModel, Removal
from absa.study.jobs.training import train_classifier

_FEWEST_ITEMS = 100
# A small training set gets more epochs, until about this many items have been seen.
_ITEMS_SEEN, _FEWEST_EPOCHS, _MOST_EPOCHS = 8000, 4, 20
# In points of accuracy: what the words must add for the evaluator to be of any use.
_LEAST_GAIN = 10


def trained_evaluator(
    train: Sequence[Example],
    examples: Sequence[Example],
    settings: EvaluatorModel,
    removal: Removal,
    seed: int,
) -> tuple[Evaluator, list[str]]:
    """Return the evaluator, and notes for the reader. It learns from no text of `examples`."""
    evaluated = by_text(examples)
    own = [each for each in train if text_key(each.text) not in evaluated]
    labels = _labels(own, examples, shared=len(train) - len(own))
    if settings.input.question and all(each.aspect for each in own):
        check_aspects("required", "the evaluator", examples)
    if "epochs" not in settings.training.model_fields_set:
        epochs = min(max(math.ceil(_ITEMS_SEEN / len(own)), _FEWEST_EPOCHS), _MOST_EPOCHS)
        recipe = settings.training.model_copy(update={"epochs": epochs})
        settings = settings.model_copy(update={"training": recipe})
    inputs = {
        "source": (source := resolve(settings.encoder)),
        "settings": with_encoder_path(settings, source),
        "labels": labels,
        "train": own,
        "dev_ids": [],
        "seed": seed,
        "masks": "random",
        "removal": removal,
    }
    job = Job("training the evaluator", train_classifier, inputs)
    if job.entry.is_finished():
        job.entry.mark_used()
    else:
        run_jobs([job])
    model = study_model(job.entry.result).with_removal(removal)
    evaluator = Evaluator(model)
    none, full = evaluator.limits(examples)
    cut = sum(len(model.classifier.words_seen(each)) < len(each.words) for each in examples)
    notes = [
        f"The evaluator is {settings.encoder.partition('@')[0]}, trained once on {len(own)} "
        f"randomly masked examples. It is right on {full:.1f}% of the whole texts, and on "
        f"{none:.1f}% with every word hidden. Its intervals leave out the noise of training."
    ]
    if full - none < _LEAST_GAIN:
        notes.append(
            "The evaluator has learnt little, so its figures say little. Give it more examples, or "
            "another evaluator.encoder: the default knows only English."
        )
    if len(own) < len(train):
        notes.append(
            f"{len(train) - len(own)} training examples are left out: their text is among those "
            "evaluated."
        )
    if cut:
        notes.append(f"The evaluator reads only the start of {cut} texts.")
    if model.check(examples):
        notes.append("The evaluator is not told the aspects.")
    return evaluator, notes


def _labels(train: Sequence[Example], examples: Sequence[Example], shared: int) -> list[str]:
    if unlabelled := [each.id for each in train if not each.label]:
        raise AbsaError(
            f"the evaluator learns from labels, and train lacks some: {name_a_few(unlabelled)}."
        )
    labels = sorted({str(each.label) for each in train})
    if len(train) < _FEWEST_ITEMS or len(labels) < 2:
        problem = (
            f"the evaluator needs {_FEWEST_ITEMS} training examples with at least two labels among "
            f"them, not {len(train)} with {len(labels)}."
        )
        if shared:
            problem += f" Another {shared} are left out: their text is among those evaluated."
        raise AbsaError(problem)
    wanted = {each.label for each in examples if each.label}
    if not wanted:
        raise AbsaError("the evaluator measures accuracy, so the examples need labels too.")
    if unseen := sorted(wanted - set(labels)):
        raise AbsaError(f"the examples have labels that train lacks: {name_a_few(unseen)}.")
    return labels
