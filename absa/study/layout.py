"""Where a study keeps its files, relative to its folder."""

from pathlib import Path

from absa.base.storage import read_json, read_records
from absa.records import Example, Saliency
from absa.settings.names import parse_method

CORPUS = Path("data/corpus")
PREPARED = Path("data/prepared")
DATA_COUNTS = PREPARED / "counts.json"
FUNCTION_WORDS = PREPARED / "function-words.json"
MODELS = Path("out/models")
SALIENCY = Path("out/saliency")
GROUPS = Path("out/groups")
AGGREGATED = Path("out/aggregated")
MASKS = Path("out/masks")
RETRAINED = Path("out/retrained")
COMPARISONS = Path("out/evaluation/comparisons.jsonl")
REPORT = Path("out/report.html")
METRICS = Path("metrics")
PLOTS = Path("plots")


def examples_file(name: str) -> Path:
    """`name` is `train` or that of an evaluation set."""
    return PREPARED / "sets" / f"{name}.jsonl"


def lessons_file(extractor: str) -> Path:
    return PREPARED / "extractors" / f"{extractor}.jsonl"


def dev_file(seed: int) -> Path:
    return PREPARED / "dev" / f"{seed}.json"


def model_folder(classifier: str, seed: int) -> Path:
    return MODELS / classifier / str(seed)


def scores_file(classifier: str, seed: int, method: str, examples: str) -> Path:
    stage = SALIENCY if parse_method(method).extractor is None else AGGREGATED
    return stage / classifier / str(seed) / method / f"{examples}.jsonl"


def groups_file(extractor: str, examples: str) -> Path:
    return GROUPS / extractor / f"{examples}.jsonl"


def extraction_counts_file(extractor: str) -> Path:
    return GROUPS / extractor / "counts.json"


def masks_file(classifier: str, seed: int, condition: str) -> Path:
    return MASKS / classifier / str(seed) / f"{condition}.jsonl"


def retrained_folder(classifier: str, seed: int, condition: str) -> Path:
    return RETRAINED / classifier / str(seed) / condition


def read_examples(name: str) -> list[Example]:
    return read_records(examples_file(name), Example)


def read_dev_ids(seed: int) -> list[str]:
    return list(read_json(dev_file(seed))["ids"])


def read_scores(classifier: str, seed: int, method: str, examples: str) -> list[Saliency]:
    return read_records(scores_file(classifier, seed, method, examples), Saliency)
