import pytest

from absa import AbsaError
from absa.study import plan
from absa.study.params import load_params
from helpers import ROOT

DEFAULT = (ROOT / "params.yaml").read_text()
PLANNED = ROOT / "tests" / "studies"


def edited(tmp_path, old, new):
    assert old in DEFAULT
    (tmp_path / "params.yaml").write_text(DEFAULT.replace(old, new, 1))
    return load_params(tmp_path / "params.yaml")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  epochs:", "  epoch:", r"classifiers\.minilm\.training: .* Did you mean 'epochs'"),
        ("folds: 2", "folds: two", r"asw\.extractors\.tagger\.folds: .*integer, not 'two'"),
        ("seeds: [1]", "seeds: 3", r"seeds: must be a list, as in \[3\]"),
        ("seeds: [1]", "seeds: [1, 1]", "1 is listed twice"),
        ("seeds: [1]", "seeds: [1", "not valid YAML"),
        ("keep-lime-25", "keep-lim-25", "Did you mean 'lime'"),
        ("keep-lime-25", "keep-lime-125", "unknown condition"),
        ("keep-lime-25", "recursive-random-25", "takes a method other than random"),
        ("selectors: {}", "selectors: {a: {kind: elbow}}", "compared with a fixed length"),
        ("selectors: {}", "selectors: {a: {kind: threshold, value: 50}}", "is at most 1"),
        ("selectors: {}", "selectors: {a: {kind: elbow, tune: true}}", "tune is for the kinds"),
        ("asw:\n", "asw:\n  variants: {a: {extractor: tager}}\n", "Did you mean 'tagger'"),
        ("keep-lime-25", "keep-lime-half", "neither a percentage nor"),
        ("keep-lime-25", "keep-lime+asw.rules-25", "no extractor 'rules'"),
        ("queries: 48", "estimator: package", "takes its number of samples"),
        ("{entity}", "{entty}", "Did you mean 'entity'"),
        ("classifier: minilm", "classifier: mini", "no classifier 'mini'"),
        ("classifier: minilm", "classifier: minilm\n    seeds: [5]", "explanations of seed 5"),
        (
            "retrain:\n",
            "retrain:\n  - {classifier: minilm, conditions: [keep-lime-25],"
            " reuse_rationales: true}\n",
            "Give both the same reuse_rationales",
        ),
        ("    test:", "    held_out:", "data.evaluation.test"),
        ("file: laptop-train.csv", "file: ../mine.csv", "outside data/corpus"),
        ("    layers: 3", "    kind: cnn\n    layers: 3", "kind must be one of"),
    ],
)
def test_a_mistake_is_named_with_its_mend(tmp_path, old, new, message):
    with pytest.raises(AbsaError, match=message):
        edited(tmp_path, old, new)


def test_a_rate_is_read_as_dvc_writes_it(tmp_path):
    params = edited(tmp_path, "learning_rate: 3.0e-3", "learning_rate: 1e-05")
    assert params.classifiers["minilm"].training.learning_rate == 1e-5


@pytest.mark.parametrize(
    ("name", "classifiers", "retrainings"),
    [
        ("semeval16", 1, 20),
        ("restaurants", 1, 3 * 6 + 13),
        ("sst", 2, 0),
        ("chinese", 2, 0),
    ],
)
def test_the_schema_expresses_the_large_studies(name, classifiers, retrainings):
    params = load_params(PLANNED / f"{name}.yaml")
    assert len(params.classifiers) == classifiers
    assert len(plan.retrainings(params.retrain, params.seeds)) == retrainings


def test_training_items_are_explained_only_where_a_condition_needs_them():
    params = load_params(PLANNED / "restaurants.yaml")
    wanted = plan.Plan.of(params).scores()
    on_train = {(s.seed, s.method) for s in plan.base_scores(wanted) if s.examples == "train"}
    assert on_train == {(11, "gradient"), (11, "lime"), (11, "random")}
    assert {s.seed for s in wanted if s.method == "lime" and s.examples == "test"} == {11, 12, 13}
