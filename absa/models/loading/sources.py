"""A user's model, whatever form it comes in."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from absa.base.errors import AbsaError
from absa.data.labels import label_key
from absa.models.loading.function import FunctionClassifier
from absa.models.model import Model
from absa.settings.loading import validated
from absa.settings.models import InputSettings


def function_model(
    function: Callable[..., Any], labels: Sequence[str] | None, mask_token: str | None
) -> Model:
    if mask_token is not None and not mask_token.strip():
        raise AbsaError("mask_token is blank. Leave it out to have hidden words deleted.")
    classifier = FunctionClassifier(
        function, _names(labels) if labels is not None else (), mask_token
    )
    name = getattr(function, "__name__", type(function).__name__)
    can_mask = mask_token is not None
    use = "optional" if classifier.takes_aspects else "no parameter"
    return Model(name, classifier, can_mask, "mask" if can_mask else "delete", use)


def stored_model(
    name: str,
    labels: Sequence[str] | None,
    question: str | None,
    question_first: bool | None,
    trust_remote_code: bool,
) -> Model:
    """From a study, a folder or the hub. A long text is cut, and its explanation says so."""
    folder = _folder(name)
    changed: dict[str, Any] = {"overlong": "cut"}
    if question is not None:
        changed["question"] = question or None
    if question_first is not None:
        changed["question_first"] = question_first
    validated(InputSettings, changed)

    # Only now: transformers takes seconds to import.
    from absa.models.loading.folder import DESCRIPTION, load_classifier
    from absa.models.loading.huggingface import load_foreign
    from absa.models.neural import NeuralClassifier

    from_study = folder is not None and (folder / DESCRIPTION).exists()
    if folder is not None and from_study:
        found = load_classifier(folder)
    else:
        found = load_foreign(str(folder or name), trust_remote_code=trust_remote_code)
    names = _names(found.labels if labels is None else labels)
    if len(names) != len(found.labels):
        raise AbsaError(
            f"{len(names)} labels are given, but '{name}' has {len(found.labels)}: "
            f"{', '.join(found.labels)}. Name each of them, in that order."
        )
    inputs = found.encoder.settings.model_copy(update=changed)
    classifier = NeuralClassifier(found.network, found.tokenizer, names, inputs)
    can_mask = classifier.encoder.can_mask
    use = "expected" if from_study else "unknown" if question is None else "optional"
    removal = "mask" if can_mask else "delete"
    return Model(str(folder or name), classifier, can_mask, removal, use, inputs=inputs)


def _names(labels: Sequence[str]) -> tuple[str, ...]:
    names = () if isinstance(labels, str) else tuple(map(str, labels))
    if len(names) < 2 or len({label_key(name) for name in names} - {""}) < len(names):
        raise AbsaError(
            f"a model needs a list of two or more different labels, not {labels!r}. "
            "Name them with --labels (`labels` in Python)."
        )
    return names


def _folder(name: str) -> Path | None:
    """None for a name on the hub. A study's folder stands for its one model."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111, as Path's fails on an unknown user
    if (path / "config.json").exists() or (path / "absa.json").exists():
        return path
    if (path / "dvc.yaml").exists():
        models = sorted(each.parent for each in path.glob("out/models/*/*/absa.json"))
        if len(models) > 1:
            listed = ", ".join(map(str, models))
            raise AbsaError(f"the study has several models. Give --model one of: {listed}")
        if not models:
            raise AbsaError(
                f"the study in '{name}' has no model yet. Run `dvc pull` or `dvc repro` there, "
                "or give another --model."
            )
        return models[0]
    if path.is_absolute() or name.startswith((".", "out/")) or name.count("/") > 1 or path.is_dir():
        raise AbsaError(
            f"there is no model in '{name}'. Give --model a name on huggingface.co, a folder "
            "written by save_pretrained, or a study's folder after `dvc pull` or `dvc repro`."
        )
    return None
