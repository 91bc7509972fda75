"""These flags name a model, and say how to ask it."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Any

import absa
from absa.base.errors import AbsaError, suggest
from absa.base.folders import REVIEWS
from absa.cli.flags import add_options, flag_of, given_options
from absa.models.loading.options import LoadOptions
from absa.settings.models import TrainedSettings


def add_model(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the model")
    about = (
        "a name on huggingface.co, a folder, a study, or MODULE.NAME for a function or an "
        f"estimator of your own (default: the study here, or {REVIEWS})"
    )
    group.add_argument("--model", default="." if _is_study(Path()) else REVIEWS, help=about)
    group.add_argument("--model-name", metavar="NAME", help="what the results call it")
    add_options(group, LoadOptions)


def _is_study(folder: Path) -> bool:
    """Tell whether a folder is a study or a model, and not just any project that uses DVC."""
    pipeline = folder / "dvc.yaml"
    has_stages = pipeline.is_file() and b"stages/finetune.py" in pipeline.read_bytes()
    return has_stages or any(folder.glob("*.safetensors")) or (folder / "absa.json").exists()


def load_model(arguments: Namespace) -> "absa.Model":
    keywords = given_options(arguments, LoadOptions)
    return _load(arguments.model, arguments.model_name, keywords)


def load_second_model(arguments: Namespace) -> "absa.Model":
    """Load --against. It gets its own labels, since its outputs may be in another order."""
    keywords = given_options(arguments, LoadOptions)
    # A prompt's labels are the answers that it asks for.
    labels = arguments.against_labels or (arguments.labels if arguments.prompt else None)
    keywords.update(revision=None, tokenizer=None, labels=labels)
    return _load(arguments.against, None, keywords)


def _load(source: str, name: str | None, keywords: dict[str, Any]) -> "absa.Model":
    parts = source.split(".")
    if len(parts) < 2 or not all(map(str.isidentifier, parts)) or Path(source).exists():
        return absa.load(source, name=name, **keywords)
    found = _imported(source)
    own_name = None if isinstance(found, absa.Model) else source
    return absa.load(found, name=name or own_name, **keywords)


def _imported(source: str) -> Any:
    """Import MODULE.NAME, looking in the current folder first as `python -m` does."""
    module_name, _, name = source.rpartition(".")
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    try:
        # What the module prints is no part of the results.
        with redirect_stdout(sys.stderr):
            module = import_module(module_name)
    except (Exception, SystemExit) as error:
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        if missing and f"{module_name}.".startswith(f"{missing}."):
            raise AbsaError(
                f"there is no folder {source}, and no module '{module_name}' here or installed. "
                "For the object `model` in train.py, give train.model."
            ) from error
        raise AbsaError(
            f"importing {module_name} raised {type(error).__name__}: {error}"
        ) from error
    if not hasattr(module, name):
        public = [each for each in vars(module) if not each.startswith("_")]
        raise AbsaError(f"the module {module_name} has no '{name}'. {suggest(name, public)}")
    return getattr(module, name)


def add_study_model(parser: ArgumentParser) -> None:
    """Add the flags that a study can keep in its params.yaml."""
    group = parser.add_argument_group("the model")
    about = "a trained model to study, by its name on huggingface.co or its folder"
    group.add_argument("--model", help=about)
    add_options(group, LoadOptions, only={"revision", *TrainedSettings.model_fields})


def study_settings(arguments: Namespace) -> dict[str, Any]:
    """Return the flags that were given, as the keys of a trained classifier in params.yaml."""
    given = given_options(arguments, LoadOptions)
    if arguments.model is None:
        if given:
            raise AbsaError(f"{flag_of(min(given))} is for a trained model. Give --model.")
        return {}
    model = arguments.model
    if "revision" in given:
        model += "@" + given.pop("revision")
    return {"model": model, **given}
