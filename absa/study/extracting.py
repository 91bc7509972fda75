"""The asw-extract stage. No sentence is tagged by a tagger that has learnt from it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from absa.asw.tagging import COUNTS, GROUPS, tag_examples
from absa.base.errors import AbsaError
from absa.base.storage import read_json, read_records, write_json, write_records
from absa.data.splits import folds
from absa.data.words import by_text, text_key
from absa.jobs.job import Job
from absa.models.pretrained import Pretrained, resolve
from absa.records import Example, Extraction
from absa.settings.asw import ExtractorSettings, TaggerSettings
from absa.settings.data import TRAIN
from absa.study import layout

Lessons = dict[str, list[Example]]


class Extracting:
    """One extractor's jobs, and the files that are made from their results."""

    def __init__(
        self,
        name: str,
        settings: ExtractorSettings,
        set_names: Iterable[str],
        find: Callable[[str], Pretrained] = resolve,
    ) -> None:
        assert isinstance(settings, TaggerSettings), "load_params admits no other kind"
        self._name = name
        self._sets = sets = {each: layout.read_examples(each) for each in set_names}
        if settings.train is None:
            annotated = layout.read_examples(TRAIN)
        else:
            annotated = read_records(layout.lessons_file(name), Example)
        held_out = [example for each in sets if each != TRAIN for example in sets[each]]
        lessons, self._counts = usable_lessons(annotated, held_out)
        examples = [example for each in sets.values() for example in each]
        self.jobs = tagging_jobs(name, settings, find(settings.encoder), lessons, examples)

    def write(self, results: Iterable[Path]) -> None:
        counts = self._counts.copy()
        found: dict[str, Extraction] = {}
        for result in results:
            found |= {row.id: row for row in read_records(result / GROUPS, Extraction)}
            counts.update(read_json(result / COUNTS))
        for each, members in self._sets.items():
            write_records(layout.groups_file(self._name, each), (found[e.id] for e in members))
        counts["examples_tagged"] = len(found)
        counts["examples_without_group"] = sum(not row.groups for row in found.values())
        write_json(layout.extraction_counts_file(self._name), counts)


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
