"""Audit each classifier on each evaluation set."""

from functools import partial
from itertools import product

from _stage import run

from absa.jobs.job import Job
from absa.jobs.shards import join
from absa.study import layout
from absa.study.params import Params
from absa.study.steps import Rounds, StudyStep


def stage(params: Params) -> Rounds:
    if params.report.audit is None:
        return
    # Only now: it brings in torch.
    from absa.study.jobs.audit import audit_set

    steps = []
    for classifier, name in product(params.classifiers, params.data.evaluation):
        inputs = {
            "model": layout.model_folder(classifier, params.seeds[0]),
            "name": classifier,
            "examples": layout.read_examples(name),
            "settings": params.report.audit,
            "seed": params.seeds[0],
        }
        job = Job(f"{classifier} on {name}", audit_set, inputs)
        write = partial(join, [job], layout.audit_file(classifier, name), "audit.json")
        steps.append(StudyStep(job.title, classifier, [job], write=write))
    yield steps


if __name__ == "__main__":
    run(stage, layout.AUDITS, jobs="audit")
