"""Copy the first seed's adapter and test rationales of `semeval16` to published/semeval16."""

import shutil
from contextlib import chdir
from pathlib import Path

from absa.base.storage import write_records
from absa.rationales.ranking import Ranked
from absa.records import KeptWords
from absa.settings.data import TEST
from absa.study import layout
from absa.study.params import load_params

STUDIES = Path(__file__).parent.absolute()
PUBLISHED = STUDIES.parent / "published" / "semeval16"
_METHODS, _LENGTH = ("gradient", "relevance"), 25


def publish(study: Path) -> None:
    """Its corpus may not be passed on, so nothing here holds a word of it."""
    with chdir(study):
        params = load_params(Path("params.yaml"))
        classifier, seed = next(iter(params.classifiers)), params.seeds[0]
        examples = layout.read_examples(TEST)
        scores = {name: layout.read_scores(classifier, seed, name, TEST) for name in _METHODS}
        shutil.rmtree(PUBLISHED, ignore_errors=True)
        answers = shutil.ignore_patterns("predictions", "cut.json")
        shutil.copytree(layout.model_folder(classifier, seed), PUBLISHED / "model", ignore=answers)
    for name, records in scores.items():
        texts = (Ranked(*pair, params.rationale) for pair in zip(examples, records, strict=True))
        rows = (KeptWords(id=each.example.id, kept=each.at_length(_LENGTH)) for each in texts)
        write_records(PUBLISHED / "rationales" / f"{name}-{_LENGTH}.jsonl", rows)


if __name__ == "__main__":
    publish(STUDIES / "semeval16")
