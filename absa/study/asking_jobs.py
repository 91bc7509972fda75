"""The jobs that put a method's rationales to the model."""

from collections.abc import Sequence
from pathlib import Path

from absa.base.storage import read_records, write_records
from absa.evaluation.faithfulness import probe
from absa.evaluation.sizes import probed_sizes
from absa.models.loading.folder import load_classifier
from absa.rationales.ranked import Ranked
from absa.rationales.selector import Selector
from absa.rationales.sufficient import shortest_sufficient
from absa.records import Example, KeptWords, Saliency
from absa.settings.models import Removal
from absa.settings.rationale import Ranking, RationaleSettings


def find_sufficient(
    folder: Path,
    *,
    model: Path,
    examples: Sequence[Example],
    scores: Path,
    selector: Selector,
    removal: Removal,
) -> None:
    texts = _ranked(examples, scores, selector.ranking)
    found = shortest_sufficient(load_classifier(model), texts, selector, removal)
    rows = (KeptWords(id=e.id, kept=words) for e, words in zip(examples, found, strict=True))
    write_records(folder / "rationales.jsonl", rows)


def probe_shard(
    folder: Path,
    *,
    model: Path,
    examples: Sequence[Example],
    scores: Path,
    selected: Path | None,
    settings: RationaleSettings,
    metrics: Sequence[str],
) -> None:
    """`selected` is a folder with a file of rationales for each selector."""
    tried = {
        ranked.example.id: {ranked.top(k) for k in probed_sizes(len(ranked), settings, metrics)}
        for ranked in _ranked(examples, scores, settings)
    }
    for file in selected.iterdir() if selected else ():
        for row in read_records(file, KeptWords):
            tried.get(row.id, set()).add(row.kept)
    rationales = [sorted(each) for each in tried.values()]
    probes = probe(load_classifier(model), examples, rationales, settings.removal)
    write_records(folder / "probes.jsonl", probes)


def _ranked(examples: Sequence[Example], scores: Path, settings: Ranking) -> list[Ranked]:
    records = {record.id: record for record in read_records(scores, Saliency)}
    return [Ranked(example, records[example.id], settings) for example in examples]
