from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from absa.data.function_words import closed_class_words, treebank_words
from absa.data.splits import dev_ids, folds, sample
from helpers import LABELS, example

CORPORA = st.lists(
    st.tuples(st.integers(0, 25), st.sampled_from(LABELS), st.sampled_from("ab")), min_size=1
).map(
    lambda rows: [
        example(f"text {text}", id=str(i), label=label, domain=domain)
        for i, (text, label, domain) in enumerate(rows)
    ]
)


@given(CORPORA, st.integers(0, 99))
def test_no_sentence_straddles_the_dev_split_whatever_the_order(examples, seed):
    dev = set(dev_ids(examples, 0.3, seed))
    assert not {e.text for e in examples if e.id in dev} & {
        e.text for e in examples if e.id not in dev
    }
    assert dev == set(dev_ids(examples[::-1], 0.3, seed))


def test_each_stratum_trains_on_the_floor_of_its_share():
    sizes = {"negative": 20, "neutral": 21, "positive": 60}
    examples = [
        example(f"{label} {i}", label=label) for label in sizes for i in range(sizes[label])
    ]
    dev = dev_ids(examples, 0.05, seed=1)
    assert Counter(name.split()[0] for name in dev) == {"negative": 1, "neutral": 2, "positive": 3}
    assert dev != dev_ids(examples, 0.05, seed=2)


@given(CORPORA, st.integers(1, 30))
def test_a_sample_is_whole_sentences_within_the_limit(examples, limit):
    chosen = sample(examples, limit, balanced=False)
    assert len(chosen) <= limit
    assert chosen == [e for e in examples if e.text in {each.text for each in chosen}]
    assert len(chosen) == len(examples) or limit < len(examples)


def test_a_balanced_sample_has_as_many_of_each_label():
    examples = [example(f"text {i}", label=LABELS[i < 7]) for i in range(40)]
    assert set(Counter(e.label for e in sample(examples, 10, balanced=True)).values()) == {5}
    assert set(Counter(e.label for e in sample(examples, None, balanced=True)).values()) == {7}


def test_folds_are_even():
    assert sorted(Counter(folds(map(str, range(11)), 3, seed=0).values()).values()) == [3, 4, 4]


def test_the_closed_classes_hold_negators_numbers_and_punctuation():
    words = closed_class_words(["3.5", "!!!", "tasty", "4k"])
    assert {"not", "n't", "n’t", "the", "3.5", "!!!"} <= words
    assert not {"never", "very", "tasty", "4k"} & words


def test_a_treebank_gives_each_form_that_is_ever_in_a_closed_class(tmp_path):
    rows = [
        ("1-2", "Don't", "AUX"),
        ("1", "Do", "AUX"),
        ("2", "like", "VERB"),
        ("3", "tea", "NOUN"),
    ]
    rows += [("4", "like", "ADP"), ("4.1", "is", "AUX")]
    lines = ["\t".join([number, form, "_", tag, *"______"]) for number, form, tag in rows]
    (tmp_path / "a.conllu").write_text("\n".join(["# a comment", *lines, ""]))
    assert treebank_words([tmp_path / "a.conllu"]) == {"do", "like"}
