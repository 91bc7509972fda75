"""The asw-extract stage. No sentence is tagged by an extractor that has learnt from it."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from absa.asw.extractors import EXTRACTORS
from absa.asw.interface import COUNTS, ExtractionTask
from absa.asw.matching import about_the_aspect
from absa.base.storage import read_json, read_records, write_json, write_records
from absa.models.loading.encoder import with_encoder_path
from absa.models.loading.pretrained import Pretrained, resolve
from absa.models.networks.sentence_encoder import embed_phrases
from absa.records import Example
from absa.settings.asw import AswSettings, SpanAsteSettings, TaggerSettings
from absa.settings.data import FITTING, TRAIN
from absa.study import layout


class StudyExtractor:
    """One extractor's jobs, and the files that are made from their results."""

    def __init__(
        self,
        name: str,
        asw: AswSettings,
        wanted: Mapping[str, Collection[str]],
        language: str,
        find: Callable[[str], Pretrained] = resolve,
    ) -> None:
        """`wanted` says, for each set, which `groups` are needed."""
        self._name, self._wanted, self._matcher = name, wanted, partial(find, asw.matcher)
        self._sets = sets = {each: layout.read_examples(each) for each in wanted}
        examples = {example.id: example for members in sets.values() for example in members}
        held_out = [e for each in sets if each not in (TRAIN, FITTING) for e in sets[each]]
        settings, folder = asw.extractors[name], layout.extractor_folder(name)
        if isinstance(settings, TaggerSettings | SpanAsteSettings):
            settings = with_encoder_path(settings, find(settings.encoder))
        train, dev = (
            read_records(folder / f"{part}.jsonl", Example) if getattr(settings, part, None) else []
            for part in ("train", "dev")
        )
        if asw.supervised(name):
            train = layout.read_examples(TRAIN)
        task = ExtractionTask(
            name, language, [*examples.values()], train, dev, held_out, folder, find
        )
        self._plan = EXTRACTORS[settings.kind].plan(settings, task)
        self.rounds = self._plan.rounds

    def write(self) -> None:
        found = {extraction.id: extraction for extraction in self._plan.extractions()}
        for name, members in self._sets.items():
            own = [found[example.id] for example in members]
            write_records(layout.groups_file(self._name, name), own)
            if "aspect" in self._wanted[name]:
                matched = about_the_aspect(
                    members, own, lambda p: embed_phrases(self._matcher(), p)
                )
                write_records(layout.groups_file(self._name, name, "aspect"), matched)
        counts: dict[str, Any] = dict(self._plan.counts)
        for file in (job.entry.result / COUNTS for jobs in self.rounds for job in jobs):
            for key, value in read_json(file).items() if file.exists() else ():
                counts[key] = counts[key] + value if key in counts else value
        counts["examples_tagged"] = len(found)
        counts["examples_without_group"] = sum(not row.groups for row in found.values())
        write_json(layout.extraction_counts_file(self._name), counts)
