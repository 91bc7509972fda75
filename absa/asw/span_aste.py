"""The `span-aste` extractor learns from triplets to find spans and to pair them."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from absa.asw.interface import (
    COUNTS,
    ExtractionPlan,
    ExtractionTask,
    Sentences,
    train_then_apply,
    write_groups,
)
from absa.base.errors import AbsaError
from absa.base.folders import checkpoints_beside
from absa.base.storage import write_json
from absa.jobs.job import Job
from absa.models.loading.encoder import encoder_to_train
from absa.models.loading.pretrained import Pretrained
from absa.models.networks.span_aste import POLARITIES, SpanAste, Triplets
from absa.models.training.loop import seeded
from absa.records import Example, Extraction, Group
from absa.settings.asw import SpanAsteSettings
from absa.settings.models import Overlong


def plan(settings: SpanAsteSettings, task: ExtractionTask) -> ExtractionPlan:
    inputs: dict[str, Any] = {"source": task.find(settings.encoder), "settings": settings}
    for key, examples in (("sentences", task.train), ("dev", task.dev)):
        # Refuses bad data before any job starts.
        gold_triplets(examples)
        sentences: dict[str, list[Example]] = {}
        for example in examples:
            sentences.setdefault(example.sentence, []).append(example)
        inputs[key] = [*sentences.values()]
    training = Job(f"{task.name}, training", train_span_aste, inputs)
    counts = {"sentences_learnt_from": len(inputs["sentences"])}
    return train_then_apply(training, find_triplets, task, counts)


def train_span_aste(
    folder: Path,
    *,
    source: Pretrained,
    settings: SpanAsteSettings,
    sentences: Sentences,
    dev: Sentences,
) -> None:
    """Train the extractor, and keep the epoch with the best triplet F1 on the dev set."""
    gold, dev_gold = ([gold_triplets(each) for each in part] for part in (sentences, dev))
    with seeded(settings.seed):
        model = SpanAste(*encoder_to_train(source, settings), settings.overlong)

        def dev_f1() -> float:
            found = model.triplets([opinions[0] for opinions in dev])
            hits = sum(len(a.items() & b.items()) for a, b in zip(found, dev_gold, strict=True))
            return round(200 * hits / sum(map(len, (*found, *dev_gold))), 2)

        texts = [opinions[0] for opinions in sentences]
        history = model.learn(
            texts, gold, settings.training, settings.seed, dev_f1, checkpoints_beside(folder)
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
    cut = sum(
        extractor.example_tokenizer.tokenize(each).words_seen < len(each.words) for each in examples
    )
    write_groups(folder, extractions, cut)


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
