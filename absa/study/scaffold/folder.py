"""Make a study in any folder.

It gets its own copy of the code. So it runs alike in a queue, in a clone and after an upgrade.
"""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import chdir
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from absa.base.errors import AbsaError
from absa.base.folders import BUNDLE, PACKAGE, SMALL_ENCODER
from absa.base.terminal import json_line
from absa.data.checks import MOST_BYTES
from absa.data.inputs import with_model_labels
from absa.records import Example
from absa.settings.data import TEST, TRAIN
from absa.settings.models import TrainedSettings
from absa.settings.section import validated
from absa.study import layout, prepare
from absa.study.params import load_params
from absa.study.scaffold.params import dvc_spelling, new_params, trained_params

_ENCODER_LINK = "encoder-link"
# DVC clears a stage's outputs before it runs, so none of these may hold a user's files.
_OWNED = (
    "dvc.yaml", "dvc.lock", "params.yaml", ".dvc", ".dvcignore", "code", "out", _ENCODER_LINK,
    layout.CORPUS, layout.PREPARED, layout.METRICS, layout.PLOTS,
)  # fmt: skip
_IGNORED = "\n__pycache__/\n/out/\n/data/prepared/\n/dvc_plots/\n"
# Not every file, since the folder may hold the user's own.
_ATTRIBUTES = """
# DVC hashes the bytes of these, so git must not convert their line endings.
/code/** -text
/data/corpus/** -text
/metrics/** -text
/plots/** -text
"""
_GIT_FILES = {".gitignore": _IGNORED, ".gitattributes": _ATTRIBUTES}
_MOSTLY_ENGLISH = 0.8
# For each set, the examples of each of its files.
ExamplesBySet = Mapping[str, Sequence[Sequence[Example]]]
# Words and offsets take several times the room of a text, and the files must read back.
_PART_BYTES = MOST_BYTES // 4
# For a user who has not told git a name.
_NO_AUTHOR = ("-c", "user.name=absa", "-c", "user.email=absa@localhost")


def create_study(
    folder: Path, files: ExamplesBySet, encoder: str | None, trained: Mapping[str, Any]
) -> list[str]:
    """With no files it is the default study. Returns notes. A mistake leaves nothing behind."""
    if folder.exists() and not folder.is_dir():
        raise AbsaError(f"{folder} is a file. Give a folder.")
    for name in _OWNED:
        if (folder / name).exists():
            raise AbsaError(
                f"{folder / name} exists, and a study needs that name. Use a new folder."
            )
    if shutil.which("git") is None:
        raise AbsaError("a study needs git, which is not installed.")
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "study")
        _copy_pipeline(draft)
        if trained:
            notes = _add_trained(draft, files[TEST], trained)
        else:
            notes = _add_data(draft, files, encoder) if files else _add_default_study(draft)
        with chdir(draft):
            notes += _check()
        shutil.copytree(draft, folder, symlinks=True, dirs_exist_ok=True)
        written = [*_GIT_FILES, *(name for name in _OWNED if (draft / name).exists())]
    for name, lines in _GIT_FILES.items():
        with (folder / name).open("a", encoding="utf-8") as file:
            file.write(lines)
    return notes + start_repository(folder, written)


def _copy_pipeline(draft: Path) -> None:
    unwanted = shutil.ignore_patterns("__pycache__", "pipeline")
    for source in (PACKAGE, BUNDLE / "stages"):
        shutil.copytree(
            source, draft / "code" / source.name, ignore=unwanted, copy_function=shutil.copyfile
        )
    (draft / ".dvc").mkdir()
    for name in ("dvc.yaml", ".dvcignore", ".dvc/.gitignore"):
        shutil.copyfile(BUNDLE / name, draft / name)
    shutil.copyfile(Path(__file__).with_name("dvc-config"), draft / ".dvc/config")


def _add_default_study(draft: Path) -> list[str]:
    shutil.copytree(BUNDLE / layout.CORPUS, draft / layout.CORPUS, copy_function=shutil.copyfile)
    params = (BUNDLE / "params.yaml").read_text(encoding="utf-8")
    (draft / "params.yaml").write_text(params.replace("code: .", "code: code", 1), encoding="utf-8")
    return ["This is the default study, on a model-written, model-labelled corpus."]


def _add_data(draft: Path, files: ExamplesBySet, encoder: str | None) -> list[str]:
    files, respelt = _respelt(files)
    sources = {name: write_corpus(draft / layout.CORPUS, name, files[name]) for name in files}
    train, test = ([e for file in files[name] for e in file] for name in (TRAIN, TEST))
    pinned = SMALL_ENCODER if encoder is None else _pinned(encoder, draft)
    if (draft / pinned).is_dir():
        _depend_on(draft / "dvc.yaml", pinned, "finetune", "asw-extract", "roar-train")
    params, notes = new_params(train, test, sources, pinned)
    (draft / "params.yaml").write_text(params, encoding="utf-8")
    letters = [letter for example in train[:1000] for letter in example.text if letter.isalpha()]
    if encoder is None and sum(map(str.isascii, letters)) < _MOSTLY_ENGLISH * len(letters):
        notes.append("The default encoder knows only English. Set `encoder` in params.yaml.")
    return notes + respelt


def _add_trained(
    draft: Path, files: Sequence[Sequence[Example]], given: Mapping[str, Any]
) -> list[str]:
    # Only here, since they load torch.
    from absa.models.loading.study import trained_model
    from absa.study.finetune import pinned

    settings = validated(TrainedSettings, {"kind": "trained", **given})
    model = trained_model(settings)
    files = [with_model_labels(examples, model.labels) for examples in files]
    notes = model.check([example for examples in files for example in examples])
    sources = write_corpus(draft / layout.CORPUS, TEST, files)
    keys = pinned(settings, model).model_dump(exclude_none=True)
    for value in (*keys.values(), *model.labels):
        if isinstance(value, str) and dvc_spelling(value) != value:
            raise AbsaError(f"DVC would change '{value}' in params.yaml. Write it another way.")
    if Path(keys["model"]).is_dir():
        _depend_on(draft / "dvc.yaml", keys["model"], "finetune")
    params = trained_params(keys, model, sources)
    (draft / "params.yaml").write_text(params, encoding="utf-8")
    return [
        *notes,
        "Retraining is left out: it needs training settings. `absa init --train` writes them.",
    ]


def _depend_on(pipeline: Path, folder: str, *stages: str) -> None:
    """So that `dvc repro` notices other weights in it."""
    yaml = YAML()
    content = yaml.load(pipeline)
    for stage in stages:
        content["stages"][stage]["deps"].insert(0, folder)
    yaml.dump(content, pipeline)


def _respelt(files: ExamplesBySet) -> tuple[ExamplesBySet, list[str]]:
    labels = {e.label for each in files.values() for file in each for e in file if e.label}
    changed = {label: new for label in sorted(labels) if (new := dvc_spelling(label)) != label}
    files = {
        name: [[replace(e, label=changed.get(e.label or "", e.label)) for e in f] for f in each]
        for name, each in files.items()
    }
    return files, [
        f"The label '{old}' is spelt '{new}' in the study, since DVC would change it."
        for old, new in changed.items()
    ]


def _pinned(encoder: str, draft: Path) -> str:
    """The study must find the same weights from any folder, and after the hub's have changed."""
    if not encoder:
        raise AbsaError("--encoder is empty. Give a name or a folder, or leave it out.")
    if Path(encoder).is_dir():
        folder = str(Path(encoder).resolve())
        # DVC also garbles control codes where it folds a long line.
        if folder.isprintable() and dvc_spelling(folder) == folder:
            return folder
        (draft / _ENCODER_LINK).symlink_to(folder)
        return _ENCODER_LINK
    if re.fullmatch(r"[\w.-]+(/[\w.-]+)?@[0-9a-f]{40}", encoder):
        return encoder
    # Only here, since it loads torch.
    from absa.models.loading.pretrained import resolve

    found = resolve(encoder)
    return f"{found.name}@{found.commit}"


def _check() -> list[str]:
    """What the first stage would refuse is refused now."""
    params = load_params(Path("params.yaml"))
    sets = prepare.prepare_sets(params.data)
    if params.data.train:
        prepare.dev_split(sets[TRAIN].examples, params.data.dev_share, params.seeds[0])
    shared = sets[TRAIN].overlapping
    if not shared:
        return []
    return [f"{shared} training examples are left out: their text is in the test file."]


def write_corpus(folder: Path, name: str, files: Sequence[Sequence[Example]]) -> list[str]:
    """Write the examples as they were read, and return the names of the new files.

    The user's own files are not copied, since git would push their other columns, such as e-mail
    addresses. Ids are unique only within a file, so each file's examples stay apart.
    """
    parts = [part for examples in files for part in _parts(examples)]
    names = [f"{name}-{number}.jsonl" for number in range(1, len(parts) + 1)]
    if len(parts) == 1:
        names = [f"{name}.jsonl"]
    folder.mkdir(parents=True, exist_ok=True)
    for file, part in zip(names, parts, strict=True):
        (folder / file).write_bytes(part)
    return names


def _parts(examples: Sequence[Example]) -> list[bytearray]:
    """The opinions on one sentence, and their perturbed copies, go in one part."""
    sentences = {example.id: example.sentence for example in examples}
    parts = [bytearray()]
    part_of: dict[str, bytearray] = {}
    for example in examples:
        sentence = sentences.get(example.original or example.id, example.sentence)
        if sentence not in part_of and len(parts[-1]) >= _PART_BYTES:
            parts.append(bytearray())
        part_of.setdefault(sentence, parts[-1]).extend(f"{json_line(asdict(example))}\n".encode())
    return parts


def start_repository(folder: Path, files: Sequence[str | Path]) -> list[str]:
    """Make a git repository with these files, unless there is one, and return notes for the user.

    DVC's experiments start from a commit.
    """

    def git(*arguments: str | Path) -> int:
        return subprocess.run(["git", *arguments], cwd=folder, capture_output=True).returncode

    # 1 means that the folder is in a repository, which does not ignore it.
    if git("check-ignore", "-q", "dvc.yaml") != 1 and not (folder / ".git").exists():
        git("init", "-q")
        git("add", "--", *files)
        author = _NO_AUTHOR if git("var", "GIT_COMMITTER_IDENT") else ()
        git(*author, "commit", "-q", "-m", "Make the study")
    if git("rev-parse", "-q", "--verify", "HEAD"):
        return ["Its git repository has no commit yet, which `dvc exp run` needs. Make one first."]
    return []
