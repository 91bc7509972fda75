"""The jobs of the Span-ASTE extractor: training it, and finding the triplets of other texts."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from absa.asw.tagging import COUNTS, GROUPS
from absa.base.checkpoints import checkpoints_beside
from absa.base.errors import AbsaError
from absa.base.storage import write_json, write_records
from absa.models.loading.pretrained import Pretrained, load_encoder
from absa.models.networks.span_aste import POLARITIES, SpanAste, Triplets
from absa.models.training.loop import seeded
from absa.records import Example, Extraction, Group
from absa.settings.asw import SpanAsteSettings
from absa.settings.models import Overlong


def train_span_aste(
    folder: Path,
    *,
    source: Pretrained,
    settings: SpanAsteSettings,
    lessons: Sequence[Sequence[Example]],
    dev: Sequence[Sequence[Example]],
) -> None:
    """Each lesson is all the opinions on one sentence. The dev triplet F1 picks the epoch."""
    gold, dev_gold = ([gold_triplets(each) for each in part] for part in (lessons, dev))
    with seeded(settings.seed):
        model = SpanAste(*load_encoder(source, settings.layers), settings.overlong)

        def dev_f1() -> float:
            found = model.triplets([opinions[0] for opinions in dev])
            hits = sum(len(a.items() & b.items()) for a, b in zip(found, dev_gold, strict=True))
            return round(200 * hits / sum(map(len, (*found, *dev_gold))), 2)

        sentences = [opinions[0] for opinions in lessons]
        history = model.learn(
            sentences, gold, settings.training, settings.seed, dev_f1, checkpoints_beside(folder)
        )
    model.save(folder)
    write_json(folder / COUNTS, {"training": asdict(history)})


def find_triplets(
    folder: Path, *, model: Path, overlong: Overlong, examples: Sequence[Example]
) -> None:
    extractor = SpanAste.load(model, overlong)
    extractions = (
        Extraction(
            id=example.id,
            groups=tuple(
                Group((*range(a, b + 1),), (*range(c, d + 1),), polarity)
                for ((a, b), (c, d)), polarity in sorted(found.items())
            ),
        )
        for example, found in zip(examples, extractor.triplets(examples), strict=True)
    )
    write_records(folder / GROUPS, extractions)
    cut = sum(extractor.encoder.slots(each).words_seen < len(each.words) for each in examples)
    write_json(folder / COUNTS, {"examples_cut": cut})


def gold_triplets(opinions: Sequence[Example]) -> Triplets:
    triplets = {}
    for each in opinions:
        if not (each.target and each.human and each.label in POLARITIES):
            raise AbsaError(
                f"{each.id}: Span-ASTE learns from triplets. Give every example a target, a "
                f"rationale and one of the labels {', '.join(POLARITIES)}."
            )
        spans = (min(each.target), max(each.target)), (min(each.human), max(each.human))
        triplets[spans] = str(each.label)
    return triplets
