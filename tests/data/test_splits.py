from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa.data.function_words import closed_class_words, treebank_words
from absa.data.splits import dev_ids, folds, sample
from helpers import LABELS, conllu, example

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


@pytest.mark.parametrize(("domains", "opinions"), [(100, 1), (600, 1), (20, 1), (100, 2), (300, 2)])
def test_many_small_domains_give_the_share(domains, opinions):
    examples = [
        example(f"text {n}", id=str(i), label=LABELS[i % 3], domain=str(n % domains))
        for i in range(600)
        for n in [i // opinions]
    ]
    dev = dev_ids(examples, 0.1, seed=1)
    assert 54 <= len(dev) <= 66
    assert all(12 <= count <= 28 for count in Counter(int(i) % 3 for i in dev).values())
    assert dev != dev_ids(examples, 0.1, seed=2)


@given(CORPORA, st.sampled_from([0.05, 0.1, 0.5]), st.integers(0, 99))
def test_the_dev_split_is_near_its_share(examples, share, seed):
    largest = max(Counter(e.text for e in examples).values())
    wanted = share * len(examples)
    assert abs(len(dev_ids(examples, share, seed)) - wanted) <= max(3, wanted / 10, largest) + 1e-9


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


def test_a_balanced_sample_keeps_a_rare_label_that_shares_its_sentences():
    examples = [example(f"text {i}", label="positive") for i in range(100)]
    examples += [example(f"text {i}", id=f"rare {i}", label="negative") for i in range(5)]
    counts = Counter(e.label for e in sample(examples, 10, balanced=True))
    assert counts == {"negative": 5, "positive": 5}


def test_folds_are_even():
    assert sorted(Counter(folds(map(str, range(11)), 3, seed=0).values()).values()) == [3, 4, 4]


def test_the_closed_classes_hold_negators_numbers_and_punctuation():
    words = closed_class_words(["3.5", "!!!", "tasty", "4k"])
    assert {"not", "n't", "n’t", "the", "3.5", "!!!"} <= words
    assert not {"never", "very", "tasty", "4k"} & words


def test_chinese_function_words_are_characters():
    words = closed_class_words("我们的房间不是很干净，地板也脏了。")
    assert {word for word in words if not word.isascii() and len(word) == 1} == set(
        "我们的是了，。"
    )


def test_a_treebank_gives_the_characters_that_are_mostly_in_closed_classes(tmp_path):
    parse = "我们/PRON/0/root 的/PART/1/case 店/PART/1/nmod 地/PART/1/mark"
    parse += " 地板/NOUN/1/obj 地方/NOUN/1/obj"
    (tmp_path / "a.conllu").write_text(conllu(parse), encoding="utf-8")
    assert treebank_words([tmp_path / "a.conllu"]) == {"我们", "我", "们", "的"}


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
