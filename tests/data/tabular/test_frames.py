"""pandas frames and Hugging Face datasets, in memory and saved as Parquet."""

from dataclasses import asdict

import pandas as pd
import pytest
from datasets import ClassLabel, Dataset, DatasetDict, Features, Value

import absa
from helpers import SAMPLES

TEXTS = ["Warm scones", "Long wait", "We left at noon"]


@pytest.fixture(params=["in memory", "parquet"])
def read_table(request, tmp_path):
    def read_table(table, **options):
        if request.param == "parquet":
            table.to_parquet(path := tmp_path / "a.parquet")
            return absa.read(path, **options)
        return absa.read(table, **options)

    return read_table


@pytest.fixture
def dataset():
    features = Features(sentence=Value("string"), label=ClassLabel(names=["neg", "pos"]))
    return Dataset.from_dict({"sentence": TEXTS, "label": [1, 0, -1]}, features=features)


def test_a_frame_reads_as_its_file_does(read_table, marks):
    found = read_table(pd.read_csv(SAMPLES / "reviews.csv"))
    assert marks(found) == marks(absa.read(SAMPLES / "reviews.csv"))


@pytest.mark.parametrize("dtype", ["float64", "Int64", "category"])
def test_a_gap_is_no_label_and_zero_is_one(read_table, dtype):
    frame = pd.DataFrame({"text": TEXTS, "label": pd.Series([1, 0, None], dtype=dtype)})
    assert [e.label for e in read_table(frame)] == ["1", "0", None]


def test_an_index_is_read_only_if_it_has_a_name(read_table):
    frame = pd.DataFrame({"text": TEXTS}, index=[7, 5, 9])
    found = read_table(frame)
    assert ([e.id for e in found], found.notes) == (["1", "2", "3"], [])
    assert [e.id for e in read_table(frame.rename_axis("id"))] == ["7", "5", "9"]


def test_examples_come_back_from_a_frame(read_table):
    examples = absa.read(SAMPLES / "semeval16.xml", rationales=[SAMPLES / "semeval16.aio"])
    assert read_table(pd.DataFrame(map(asdict, examples))) == examples


def test_a_dataset_names_its_labels_unless_the_user_does(read_table, dataset):
    assert [e.label for e in read_table(dataset)] == ["positive", "negative", None]
    found = read_table(dataset, label_map={0: "poor", "pos": "fine"})
    assert [e.label for e in found] == ["fine", "poor", None]


def test_a_datasets_order_is_kept_and_its_format_left_alone(dataset):
    chosen = dataset.select([2, 0]).with_format("numpy")
    assert [e.text for e in absa.read(chosen)] == [TEXTS[2], TEXTS[0]]
    assert chosen.format["type"] == "numpy"


def test_columns_may_be_numbered():
    frame = pd.DataFrame([["Warm scones", "pos"]])
    [found] = absa.read(frame, columns={"text": 0, "label": 1})
    assert (found.text, found.label) == ("Warm scones", "positive")


def test_what_is_not_one_table_or_is_for_files_is_refused(dataset, read):
    for given, options, message in [
        (DatasetDict(train=dataset), {}, "one split of a dataset"),
        (dataset.to_iterable_dataset(), {}, "streamed"),
        (dataset.select([]), {}, "holds no examples"),
        (dataset, {"encoding": "gbk"}, "`encoding` is for files"),
        (dataset, {"rationales": ["a.aio"]}, "`rationales` is for files"),
    ]:
        with pytest.raises(absa.AbsaError, match=message):
            absa.read(given, **options)
    with pytest.raises(absa.AbsaError, match="not a readable Parquet file"):
        read("a.parquet", dataset.to_pandas().to_parquet()[:-9])
