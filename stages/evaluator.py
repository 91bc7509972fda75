"""Train one model on randomly masked texts, and score every keep and drop condition with it."""

from _stage import run

from absa.jobs.shards import run_and_join
from absa.settings.data import TEST
from absa.study import layout, plan
from absa.study.params import Params


def stage(params: Params) -> None:
    if (settings := params.evaluate.evaluator) is None:
        return
    # Only now: they bring in torch.
    from absa.study.evaluator import scoring_jobs, training_jobs
    from absa.study.finetune import Trainings, record_removal, run_into
    from absa.study.mask_derive import Masks

    runs = plan.evaluator_runs(plan.Plan.of(params), settings, params.rationale.length)
    trainings, removal = Trainings(params.classifiers, params.data), params.rationale.removal
    run_into(jobs := training_jobs(runs, trainings, settings.epochs, removal))
    for model in jobs:
        record_removal(model, removal)
    masks = Masks(params.rationale, params.saliency.seeded_by, params.seeds[0], [TEST])
    run_and_join(scoring_jobs(runs, masks.kept, removal))


if __name__ == "__main__":
    run(stage, layout.EVALUATOR, jobs="evaluator")
