"""The `tagger` extractor: BIO spans, learnt from targets and rationales."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from absa.asw.bio import TAGS, sentence_tags, tagged_groups
from absa.asw.interface import (
    ExtractionPlan,
    ExtractionTask,
    Sentences,
    read_groups,
    train_then_apply,
    write_groups,
)
from absa.base.errors import AbsaError
from absa.base.folders import checkpoints_beside
from absa.data.splits import folds
from absa.data.words import by_text, text_key
from absa.jobs.job import Job
from absa.models.loading.pretrained import Pretrained
from absa.models.networks.tagger import Tagger
from absa.records import Example, Extraction
from absa.settings.asw import TaggerSettings
from absa.settings.models import Overlong


def plan(settings: TaggerSettings, task: ExtractionTask) -> ExtractionPlan:
    sentences, counts = training_sentences(task.train, task.held_out)
    by_fold, others = [], task.examples
    if settings.train is None:
        by_fold = _cross_fitting(settings, task, sentences)
        others = [each for each in others if text_key(each.text) not in sentences]
    elif not sentences:
        raise AbsaError(f"asw.extractors.{task.name}.train has no sentence with rationales.")
    inputs = {"source": task.find(settings.encoder), "sentences": [*sentences.values()]}
    title = f"{task.name}, training"
    training = Job(title, train_tagger, inputs | {"settings": settings}, cost=len(sentences))
    whole = train_then_apply(training, apply_tagger, task._replace(examples=others), counts)
    rounds = [[training, *by_fold], whole.rounds[1]]
    return ExtractionPlan(rounds, lambda: [*whole.extractions(), *read_groups(by_fold)], counts)


def training_sentences(
    annotated: Sequence[Example], held_out: Sequence[Example]
) -> tuple[dict[str, list[Example]], Counter[str]]:
    """Sentences by `text_key`, if all their opinions have a rationale: a gap would teach O."""
    reserved = by_text(held_out)
    sentences = {}
    counts: Counter[str] = Counter()
    for key, copies in by_text(annotated).items():
        opinions = [example for example in copies if example.words == copies[0].words]
        if key in reserved:
            counts["sentences_also_in_evaluation"] += 1
        elif not all(opinion.rationales for opinion in opinions):
            counts["sentences_lacking_rationales"] += 1
        else:
            counts["sentences_learnt_from"] += 1
            sentences[key] = opinions
    return sentences, counts


def _cross_fitting(
    settings: TaggerSettings, task: ExtractionTask, sentences: Mapping[str, list[Example]]
) -> list[Job]:
    """The training sentences are tagged a fold at a time, by a tagger that has not seen it."""
    if len(sentences) < settings.folds:
        raise AbsaError(
            f"asw.extractors.{task.name} has {len(sentences)} training sentences with rationales, "
            f"fewer than its {settings.folds} folds. Give it a `train` set that has them."
        )
    fold_of = folds(sentences, settings.folds, settings.seed)
    shared = {"source": task.find(settings.encoder), "settings": settings}
    jobs = []
    for fold in range(settings.folds):
        if tagged := [e for e in task.examples if fold_of.get(text_key(e.text)) == fold]:
            title = f"{task.name}, without fold {fold + 1}"
            train = [opinions for key, opinions in sentences.items() if fold_of[key] != fold]
            inputs = shared | {"sentences": train, "examples": tagged}
            jobs.append(Job(title, tag_examples, inputs, cost=len(train)))
    return jobs


def tag_examples(
    folder: Path,
    *,
    source: Pretrained,
    settings: TaggerSettings,
    sentences: Sentences,
    examples: Sequence[Example],
) -> None:
    """Trains a tagger for these examples alone, and does not keep it."""
    write_groups(folder, *find_groups(_trained(folder, source, settings, sentences), examples))


def train_tagger(
    folder: Path, *, source: Pretrained, settings: TaggerSettings, sentences: Sentences
) -> None:
    _trained(folder, source, settings, sentences).save(folder)


def apply_tagger(
    folder: Path, *, model: Path, overlong: Overlong, examples: Sequence[Example]
) -> None:
    write_groups(folder, *find_groups(Tagger.load(model, len(TAGS), overlong), examples))


def find_groups(tagger: Tagger, examples: Sequence[Example]) -> tuple[list[Extraction], int]:
    """With the number of examples that were cut."""
    found = [
        Extraction(id=example.id, groups=tagged_groups(example.words, tags))
        for example, tags in zip(examples, tagger.tag(examples), strict=True)
    ]
    return found, sum(
        tagger.example_tokenizer.tokenize(e).words_seen < len(e.words) for e in examples
    )


def _trained(
    folder: Path, source: Pretrained, settings: TaggerSettings, sentences: Sentences
) -> Tagger:
    texts = [opinions[0] for opinions in sentences]
    tags = [sentence_tags(opinions) for opinions in sentences]
    return Tagger.train(source, settings, len(TAGS), texts, tags, checkpoints_beside(folder))
