"""Models that are given by a name or a folder, such as those of a study.

torch is imported only once a model has been found, so that a wrong name is refused at once.
"""

import os
from dataclasses import replace
from pathlib import Path

from absa.base.errors import AbsaError
from absa.base.folders import REVIEWS, REVIEWS_FOLDER
from absa.models.labels import label_columns
from absa.models.loading.options import LoadOptions
from absa.models.model import Model
from absa.settings.models import TrainedSettings
from absa.settings.section import validated

_ADAPTER = "adapter_config.json"
_SETFIT_HEAD = "model_head.pkl"


def named_model(name: str, options: LoadOptions) -> Model:
    """Load the model that a name on the hub, a folder or a study stands for."""
    if name.startswith("absa:"):
        return _bundled_model(name, options)
    folder = _folder(name)
    # Before a download that may take minutes.
    if options.prompt is not None:
        options.prompt_fields()
        label_columns(options.labels or (), may_repeat=False)
    if options.revision is not None and (folder is not None or "@" in name):
        raise AbsaError(f"revision does not apply to '{name}'. It is for a plain name on the hub.")
    if folder is not None and (folder / "absa.json").exists():
        return study_model(folder, options)

    from absa.models.loading.checkpoint import load_checkpoint
    from absa.models.loading.huggingface import checkpoint_model
    from absa.models.loading.pretrained import has_file, resolve

    name = str(folder or name)
    pinned = name if options.revision is None else f"{name}@{options.revision}"
    source = resolve(pinned, "config.json", _ADAPTER)
    try:
        return checkpoint_model(load_checkpoint(source, name, options), options)
    except AbsaError as error:
        if not has_file(source, _SETFIT_HEAD):
            raise
        raise AbsaError(
            f"'{name}' is a SetFit model. Its head is a pickle, which is not opened here. If you "
            f"trust it, open it in Python: absa.load(SetFitModel.from_pretrained({name!r}))."
        ) from error


def _bundled_model(name: str, options: LoadOptions) -> Model:
    if name != REVIEWS:
        raise AbsaError(f"the package has no model '{name}'. It has {REVIEWS}.")
    options.allow(REVIEWS, "labels")
    model = study_model(REVIEWS_FOLDER / "classifier", options)
    return replace(model, name=name, chosen={**model.chosen, "source": name}, english_only=True)


def study_model(folder: Path, options: LoadOptions | None = None) -> Model:
    """Load a model that a study trained, or the one from elsewhere that it keeps a record of."""
    from absa.models.loading.folder import load_model, read_description

    options = options or LoadOptions()
    options.allow("a study's model", "labels", "question", "question_first")
    description = read_description(folder)
    if description.get("kind") != "trained":
        return load_model(folder, options, description["removal"])
    settings = validated(TrainedSettings, description.get("settings", {}))
    model = trained_model(settings, options)
    # A commit on the hub never changes, and a folder can.
    is_local = Path(settings.model).is_dir() and options == LoadOptions()
    if is_local and model.fingerprint != description.get("fingerprint"):
        raise AbsaError(
            f"{settings.model} has changed since the study first read it. Run `dvc repro --force`."
        )
    return model.with_removal(description["removal"] if model.can_mask else None)


def trained_model(settings: TrainedSettings, overrides: LoadOptions | None = None) -> Model:
    """Load a classifier of the kind `trained` in params.yaml."""
    given = settings.model_dump(exclude={"kind", "model"})
    given = {key: tuple(each) if isinstance(each, list) else each for key, each in given.items()}
    if overrides is not None:
        given |= overrides.model_dump(exclude_none=True)
    return named_model(settings.model, validated(LoadOptions, given))


def _folder(name: str) -> Path | None:
    """Return a model's folder, or None for a name on the hub. A study stands for its one model."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111, as Path's fails on an unknown user
    if any((path / file).exists() for file in ("config.json", "absa.json", _ADAPTER, _SETFIT_HEAD)):
        return path
    if (path / "dvc.yaml").exists():
        models = sorted(each.parent for each in path.glob("out/models/*/*/absa.json"))
        if len(models) > 1:
            listed = ", ".join(map(str, models))
            raise AbsaError(f"the study has several models. Give one of these folders: {listed}")
        if not models:
            raise AbsaError(
                f"the study in '{name}' has no model yet. Run `dvc pull` or `dvc repro` there, "
                "or give another model."
            )
        return models[0]
    if path.is_file():
        raise AbsaError(
            f"'{name}' is a file. Give the folder that save_pretrained wrote. A pickled model is "
            "not opened here: open it in Python, and give the object to absa.load."
        )
    if path.is_absolute() or name.startswith((".", "out/")) or name.count("/") > 1 or path.is_dir():
        raise AbsaError(
            f"there is no model in '{name}'. Give a name on huggingface.co, a folder "
            "written by save_pretrained, or a study's folder after `dvc pull` or `dvc repro`."
        )
    return None
