"""The roar-train stage. In recursive ROAR (Madsen et al. 2022), each model picks what goes next."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from absa.asw.aggregate import aggregated
from absa.base.storage import read_records, write_records
from absa.jobs.job import Job
from absa.jobs.running import run_jobs
from absa.jobs.shards import sharded
from absa.rationales.ranking import Ranked
from absa.records import Indices, KeptWords, Saliency
from absa.saliency.methods import SaliencySettings
from absa.settings.asw import AswSettings
from absa.settings.data import TEST, TRAIN
from absa.settings.names import parse_method
from absa.settings.rationale import RationaleSettings
from absa.study import layout
from absa.study.asw_aggregate import groups_by_id
from absa.study.finetune import Trainings, copy_predictions
from absa.study.jobs.saliency import explain_remainder
from absa.study.plan import Retraining
from absa.study.saliency import method_inputs, method_rows


@dataclass(frozen=True)
class Recursion:
    trainings: Trainings
    saliency: SaliencySettings
    asw: AswSettings
    rationale: RationaleSettings

    def run(self, chain: Sequence[Retraining]) -> None:
        for run, jobs in self.rounds(chain):
            [result, *_] = run_jobs(jobs)
            if jobs[0].function is explain_remainder:
                continue
            if run.keep_weights:
                shutil.copytree(result, _folder(run), dirs_exist_ok=True)
            else:
                copy_predictions(result, run)

    def rounds(self, chain: Sequence[Retraining]) -> Iterator[tuple[Retraining, list[Job]]]:
        """Trainings and explanations in turn. A round's files are missing until the last is run."""
        first = chain[0]
        masks = layout.masks_file(first.classifier, first.seed, first.condition.name)
        for run, following in zip(chain, [*chain[1:], None], strict=True):
            needed = run._replace(keep_weights=run.keep_weights or following is not None)
            training = self.trainings.on_masks(needed, masks, self.rationale.removal)
            yield run, [training]
            if following is not None:
                jobs = self._explaining(following, training.expected_result(), masks)
                yield following, jobs
                before = masks
                masks = layout.later_masks_file(run.classifier, run.seed, following.condition.name)
                if all(job.is_done() for job in jobs):
                    write_records(masks, self._dropped(following, jobs, before))

    def _explaining(self, run: Retraining, model: Path, masks: Path) -> list[Job]:
        method = parse_method(run.condition.method or "").base
        inputs = {"model": model, "masks": masks, "removal": self.rationale.removal}
        inputs |= method_inputs(method, self.saliency, run.seed)
        examples = layout.read_examples(TRAIN) + layout.read_examples(TEST)
        rows = method_rows(method, self.saliency)
        return sharded(f"{run.title}, explaining", explain_remainder, inputs, examples, rows)

    def _dropped(self, run: Retraining, jobs: Sequence[Job], before: Path) -> Iterator[KeptWords]:
        method = run.condition.method or ""
        files = (file for job in jobs for file in job.entry.result.iterdir())
        records = {record.id: record for file in files for record in read_records(file, Saliency)}
        if (asked := parse_method(method).extractor) is not None:
            groups = groups_by_id(TRAIN, asked, self.asw) | groups_by_id(TEST, asked, self.asw)
            settings = self.asw.aggregation_of(asked)
            records = {n: aggregated(r, groups[n], method, settings) for n, r in records.items()}
        examples = {e.id: e for name in (TRAIN, TEST) for e in layout.read_examples(name)}
        for name, kept in layout.read_words(before).items():
            if name in records:
                ranked = Ranked(examples[name], records[name], self.rationale)
                size = ranked.size((run.condition.thousandths or 0) / 10)
                kept = drop_more(kept, ranked.order, size)
            yield KeptWords(id=name, kept=kept)


def drop_more(kept: Indices, order: Indices, total: int) -> Indices:
    """Drop the best of the kept words until `total` of the ranked ones are gone."""
    left = [word for word in order if word in kept]
    dropped = set(left[: total - (len(order) - len(left))])
    return tuple(word for word in kept if word not in dropped)


def _folder(run: Retraining) -> Path:
    return layout.retrained_folder(run.classifier, run.seed, run.condition.name)
