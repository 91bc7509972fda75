"""Copy the model of the study `semeval16` or `reviews` to where users get it."""

import shutil
from argparse import ArgumentParser
from contextlib import chdir
from pathlib import Path

from safetensors.torch import load_file, save_file

from absa.base.folders import REVIEWS_FOLDER
from absa.base.storage import write_records
from absa.rationales.ranking import Ranked
from absa.records import KeptWords
from absa.settings.data import TEST
from absa.study import layout
from absa.study.asw_extract import StudyExtractor
from absa.study.params import load_params

STUDIES = Path(__file__).parent.absolute()
PUBLISHED = STUDIES.parent / "published" / "semeval16"
_METHODS, _LENGTH = ("gradient", "gated-gradient"), 25
_ANSWERS = shutil.ignore_patterns("predictions", "cut.json")


def publish(study: Path) -> None:
    """Copy the first seed's adapter and test rationales, with no word of the corpus."""
    with chdir(study):
        params = load_params(Path("params.yaml"))
        classifier, seed = next(iter(params.classifiers)), params.seeds[0]
        examples = layout.read_examples(TEST)
        scores = {name: layout.read_scores(classifier, seed, name, TEST) for name in _METHODS}
        shutil.rmtree(PUBLISHED, ignore_errors=True)
        shutil.copytree(layout.model_folder(classifier, seed), PUBLISHED / "model", ignore=_ANSWERS)
    for file in (PUBLISHED / "model").glob("*.safetensors"):
        _halve(file)
    for name, records in scores.items():
        texts = (Ranked(*pair, params.rationale) for pair in zip(examples, records, strict=True))
        rows = (KeptWords(id=each.example.id, kept=each.at_length(_LENGTH)) for each in texts)
        write_records(PUBLISHED / "rationales" / f"{name}-{_LENGTH}.jsonl", rows)


def _halve(file: Path) -> None:
    """Round weights to half precision, to fit the remote. They are computed with as float32."""
    halved = {name: weight.half() for name, weight in load_file(file).items()}
    # DVC's outputs may be read-only.
    file.unlink()
    save_file(halved, file, {"format": "pt"})


def bundle(study: Path) -> None:
    """Copy the adapters of the classifier and of the tagger into the package."""
    with chdir(study):
        params = load_params(Path("params.yaml"))
        [classifier], [tagger] = params.classifiers, params.asw.extractors
        [training] = StudyExtractor(tagger, params.asw, {}, params.data.language).rounds[0]
        folders = {
            "classifier": layout.model_folder(classifier, params.seeds[0]),
            "tagger": training.entry.result,
        }
        if not all(folder.is_dir() for folder in folders.values()):
            raise SystemExit(f"Run `dvc repro` in {study} first.")
        for name, folder in folders.items():
            shutil.rmtree(REVIEWS_FOLDER / name, ignore_errors=True)
            shutil.copytree(folder, REVIEWS_FOLDER / name, ignore=_ANSWERS)


if __name__ == "__main__":
    copy_of = {"semeval16": publish, "reviews": bundle}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=copy_of)
    name = parser.parse_args().study
    copy_of[name](STUDIES / name)
