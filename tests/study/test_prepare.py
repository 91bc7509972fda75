import pytest

from absa import AbsaError
from absa.settings.data import DataSettings
from absa.study.params import RetrainBlock
from absa.study.plan import retrainings
from absa.study.prepare import check_human_conditions, dev_split, prepare_sets

TRAIN = "text,label,rationale\ngood,pos,good\nbad,neg,\nboth,mixed,both\nFine!,pos,Fine\n"


@pytest.fixture
def prepare(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data/corpus").mkdir(parents=True)
    (tmp_path / "data/corpus/train.csv").write_text(TRAIN)
    (tmp_path / "data/corpus/test.csv").write_text("text,label,rationale\nfine,pos,fine\n")
    given = {
        "labels": ["neg", "pos"],
        "skip_labels": ["mixed"],
        "train": {"sources": [{"file": "train.csv"}]},
        "evaluation": {"test": {"sources": [{"file": "test.csv"}]}},
    }
    return lambda **changes: prepare_sets(DataSettings(**given | changes))


def test_all_that_is_left_out_is_counted(prepare):
    counts = prepare(require_rationales=True)["train"].counts()
    assert counts["left_out"] == {"skipped_label": 1, "no_rationale": 1, "also_in_evaluation": 1}
    assert (counts["sources"]["train.csv"]["opinions"], counts["opinions"]) == (4, 1)


def test_overlap_is_counted_when_it_is_kept(prepare):
    counts = prepare(overlap="keep")["train"].counts()
    assert (counts["opinions"], counts["also_in_evaluation"]) == (3, 1)


def test_an_unknown_label_is_not_dropped_silently(prepare):
    with pytest.raises(AbsaError, match=r"train/train\.csv/4: the label 'mixed' is not in"):
        prepare(skip_labels=[])


def test_labels_take_the_spelling_of_the_settings(prepare):
    train = prepare(labels=["NEG", "Pos"], skip_labels=["Mixed"])["train"]
    assert [example.label for example in train.examples] == ["Pos", "NEG"]


def test_a_human_condition_needs_every_rationale(prepare):
    runs = retrainings([RetrainBlock(classifier="a", conditions=["drop-union"])], [1])
    with pytest.raises(AbsaError, match=r"'drop-union' needs .* 1 have none"):
        check_human_conditions(runs, prepare())


def test_too_few_examples_for_a_dev_split(prepare):
    with pytest.raises(AbsaError, match="cannot be split"):
        dev_split(prepare()["train"].examples, 0.05, seed=1)
