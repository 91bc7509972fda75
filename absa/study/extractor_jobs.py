"""Every kind of extractor behind one interface: its jobs, and the groups that they lead to."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

from absa.asw.dependency import Parses
from absa.asw.parser_training import train_stanza
from absa.asw.parsing import PARSES, parse_texts, score_parser
from absa.asw.tagging import GROUPS, apply_tagger, tag_examples, train_tagger
from absa.asw.triplets import find_triplets, gold_triplets, train_span_aste
from absa.base.errors import AbsaError
from absa.base.storage import read_records
from absa.data.corpora.conllu import read_conllu
from absa.data.splits import folds
from absa.data.words import by_text, text_key
from absa.jobs.job import Job
from absa.jobs.shards import sharded
from absa.models.loading.pretrained import Pretrained
from absa.records import Example, Extraction
from absa.settings.asw import DependencySettings, SpanAsteSettings, TaggerSettings
from absa.settings.data import TRAIN
from absa.study import layout

Lessons = dict[str, list[Example]]
# An example costs an extractor about as much as this many rows cost a classifier.
_ROWS = 10


@dataclass(frozen=True)
class Request:
    name: str
    examples: Sequence[Example]
    # Those of them that a study's own rationales must not teach.
    held_out: Sequence[Example]
    language: str
    find: Callable[[str], Pretrained]


@dataclass(frozen=True)
class Work:
    # A round's jobs read the results of the round before.
    rounds: list[list[Job]]
    # For each example, once the rounds are done.
    extractions: Callable[[], Iterable[Extraction]]
    counts: Mapping[str, Any] = field(default_factory=dict)


def tagger_work(settings: TaggerSettings, request: Request) -> Work:
    name, source = request.name, request.find(settings.encoder)
    if settings.train is None:
        lessons, counts = usable_lessons(layout.read_examples(TRAIN), request.held_out)
        jobs = tagging_jobs(name, settings, source, lessons, request.examples)
        return Work([jobs], lambda: _stored(jobs), counts)
    lessons, counts = usable_lessons(read_records(layout.lessons_file(name, TRAIN), Example), ())
    if not lessons:
        raise AbsaError(f"asw.extractors.{name}.train has no sentence with rationales.")
    inputs = {"source": source, "settings": settings, "lessons": [*lessons.values()]}
    training = Job(f"{name}, training", train_tagger, inputs)
    return _trained_then_applied(training, apply_tagger, request, counts)


def span_aste_work(settings: SpanAsteSettings, request: Request) -> Work:
    inputs: dict[str, Any] = {"source": request.find(settings.encoder), "settings": settings}
    for key, part in (("lessons", TRAIN), ("dev", "dev")):
        sentences: Lessons = {}
        for example in read_records(layout.lessons_file(request.name, part), Example):
            sentences.setdefault(example.sentence, []).append(example)
            gold_triplets([example])
        inputs[key] = [*sentences.values()]
    training = Job(f"{request.name}, training", train_span_aste, inputs)
    counts = {"sentences_learnt_from": len(inputs["lessons"])}
    return _trained_then_applied(training, find_triplets, request, counts)


def dependency_work(settings: DependencySettings, request: Request) -> Work:
    """The rules run outside the jobs, so that changing one parses nothing again."""
    name, language = request.name, request.language
    shared = {"language": language, "versions": [version("stanza"), version("jieba")]}
    trainings = {}
    if settings.parser == "trained":
        inputs = {"treebank": layout.treebank_file(name, TRAIN), "recipe": settings.training}
        for part in ("tagger", "parser"):
            trainings[part] = Job(f"{name}, {part}", train_stanza, shared | inputs | {"part": part})
    models = {
        "tagger": None,
        "parser": None,
        **{p: j.expected_result() for p, j in trainings.items()},
    }
    texts = [*{example.words: example for example in request.examples}.values()]
    parsing = sharded(f"{name}, parsing", parse_texts, shared | models, texts, _ROWS)
    scoring = []
    if settings.test_conllu:
        test = {"treebank": layout.treebank_file(name, "test")}
        scoring = [Job(f"{name}, scoring", score_parser, shared | models | test)]

    def extractions() -> Iterable[Extraction]:
        files = [layout.treebank_file(name, "supplied")]
        if settings.parser != "supplied":
            files = [job.entry.result / PARSES for job in parsing]
        parses = Parses(sentence for file in files for sentence in read_conllu(file))
        return (parses.extract(example, language) for example in request.examples)

    rounds = [[*trainings.values()], parsing + scoring] if settings.parser != "supplied" else []
    return Work([jobs for jobs in rounds if jobs], extractions)


EXTRACTORS: dict[str, Callable[[Any, Request], Work]] = {
    "tagger": tagger_work,
    "span-aste": span_aste_work,
    "dependency": dependency_work,
}


def _trained_then_applied(
    training: Job, apply: Callable[..., None], request: Request, counts: Mapping[str, int]
) -> Work:
    """Apart, so that another set of texts does not train it again."""
    inputs = {"model": training.expected_result(), "overlong": training.inputs["settings"].overlong}
    jobs = sharded(f"{request.name}, tagging", apply, inputs, request.examples, _ROWS)
    return Work([[training], jobs], lambda: _stored(jobs), counts)


def _stored(jobs: Iterable[Job]) -> Iterable[Extraction]:
    return (row for job in jobs for row in read_records(job.entry.result / GROUPS, Extraction))


def usable_lessons(
    annotated: Sequence[Example], held_out: Sequence[Example]
) -> tuple[Lessons, Counter[str]]:
    """Sentences by `text_key`, if all their opinions have a rationale: a gap would teach O."""
    reserved = by_text(held_out)
    lessons = {}
    counts: Counter[str] = Counter()
    for key, copies in by_text(annotated).items():
        opinions = [example for example in copies if example.words == copies[0].words]
        if key in reserved:
            counts["sentences_also_in_evaluation"] += 1
        elif not all(opinion.rationales for opinion in opinions):
            counts["sentences_lacking_rationales"] += 1
        else:
            counts["sentences_learnt_from"] += 1
            lessons[key] = opinions
    return lessons, counts


def tagging_jobs(
    name: str,
    settings: TaggerSettings,
    source: Pretrained,
    lessons: Mapping[str, list[Example]],
    examples: Sequence[Example],
) -> list[Job]:
    """A tagger for each fold of the lessons, and one with all lessons for the other sentences."""
    if len(lessons) < settings.folds:
        raise AbsaError(
            f"asw.extractors.{name} has {len(lessons)} training sentences with rationales, fewer "
            f"than its {settings.folds} folds. Give it a `train` set that has them."
        )
    fold_of = folds(lessons, settings.folds, settings.seed)
    jobs = []
    for fold in (None, *range(settings.folds)):
        tagged = [example for example in examples if fold_of.get(text_key(example.text)) == fold]
        taught = [opinions for key, opinions in lessons.items() if fold_of[key] != fold]
        if tagged:
            title = f"{name}, " + ("all folds" if fold is None else f"without fold {fold + 1}")
            inputs = {"source": source, "settings": settings, "lessons": taught, "examples": tagged}
            jobs.append(Job(title, tag_examples, inputs, cost=len(taught)))
    return jobs
