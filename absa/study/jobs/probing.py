"""The jobs that put a method's rationales to the model."""

from collections.abc import Sequence
from pathlib import Path

from absa.base.storage import read_records, write_records
from absa.evaluation.frame import rationales_to_probe
from absa.evaluation.measures.table import MEASURES
from absa.evaluation.probing import probe
from absa.models.loading.study import study_model
from absa.rationales.ranking import Ranked
from absa.rationales.selector import Selector
from absa.records import Example, KeptWords, Saliency
from absa.settings.models import Removal
from absa.settings.rationale import Ranking, RationaleSettings


def select_shard(
    folder: Path,
    *,
    model: Path,
    examples: Sequence[Example],
    scores: Path,
    selector: Selector,
    removal: Removal,
) -> None:
    texts = _ranked(examples, scores, selector.ranking)
    found = selector.choose(texts, study_model(model).with_removal(removal))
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
    measures: Sequence[str],
) -> None:
    """`selected` is a folder with a file of rationales for each selector."""
    texts = _ranked(examples, scores, settings)
    asking = [MEASURES[name] for name in measures]
    tried = {r.example.id: {*rationales_to_probe(r, [settings.length], asking)} for r in texts}
    for file in selected.iterdir() if selected else ():
        for row in read_records(file, KeptWords):
            tried.get(row.id, set()).add(row.kept)
    probes = probe(
        study_model(model).with_removal(settings.removal),
        examples,
        [ranked.saliency for ranked in texts],
        [sorted(each) for each in tried.values()],
    )
    write_records(folder / "probes.jsonl", probes)


def _ranked(examples: Sequence[Example], scores: Path, settings: Ranking) -> list[Ranked]:
    records = {record.id: record for record in read_records(scores, Saliency)}
    return [Ranked(example, records[example.id], settings) for example in examples]
