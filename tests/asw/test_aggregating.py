import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa.asw.aggregate import aggregate
from absa.asw.bio import TAGS, sentence_tags, tagged_groups
from absa.data.words import text_key
from absa.rationales.selection import rank
from absa.records import Group
from absa.settings.asw import Aggregation, TaggerSettings
from absa.study.extractor_jobs import tagging_jobs, usable_lessons
from helpers import MINILM, example

# This mobile phone is too expensive and not fashionable .
SCORES = [0.01, 0.02, 0.05, 0, 0.10, 0.40, 0.12, 0.20, -0.03, 0]
GROUPS = [Group((1, 2), (4, 5)), Group((1, 2), (7, 8))]
INDICES = st.lists(st.integers(0, 9), max_size=3).map(tuple)


def test_the_papers_sentence():
    raised = aggregate(SCORES, GROUPS, Aggregation())
    assert raised == pytest.approx([0.01, 0.573, 0.572, 0, 0.571, 0.570, 0.12, 0.241, 0.240, 0])
    assert rank(raised, "earlier", "") == (1, 2, 4, 5, 7, 8, 6, 0, 3, 9)


def test_opinion_first_keeps_the_opinion_in_a_short_rationale():
    raised = aggregate(SCORES, GROUPS, Aggregation(order="opinion-first"))
    assert rank(raised, "earlier", "")[:3] == (4, 5, 1)


@pytest.mark.parametrize(
    ("sign", "expected"), [("signed", [0.5, -0.2, 0.1]), ("absolute", [1.201, 1.2, 0.1])]
)
def test_a_negative_sum(sign, expected):
    raised = aggregate([0.5, -0.7, 0.1], [Group((0,), (1,))], Aggregation(sign=sign))
    assert raised == pytest.approx(expected)


@given(st.lists(st.builds(Group, INDICES, INDICES), max_size=4))
def test_no_score_falls_and_neither_order_nor_repeats_matter(groups):
    raised = aggregate(SCORES, groups, Aggregation())
    grouped = {word for group in groups for word in group.aspect + group.opinion}
    for word, (before, after) in enumerate(zip(SCORES, raised, strict=True)):
        assert after >= before if word in grouped else after == before
    assert aggregate(SCORES, groups[::-1] * 2, Aggregation()) == raised


def test_tags_and_pairing_within_clauses():
    text = "very good green tea but staff seemed a bit rude , pricey"
    marked = [((2, 3), (0, 1)), ((5,), (9,)), ((), (11,))]
    opinions = [example(text, target=target, rationales=(words,)) for target, words in marked]
    tags = sentence_tags(opinions)
    assert [TAGS[tag] for tag in tags[:5]] == [
        "B-opinion",
        "I-opinion",
        "B-aspect",
        "I-aspect",
        "O",
    ]
    assert tagged_groups(opinions[0].words, tags) == tuple(Group(*pair) for pair in marked)


def test_no_sentence_is_tagged_by_a_tagger_that_learnt_from_it():
    train = [example(f"tea {i // 2}", id=f"train{i}", rationales=((0,),)) for i in range(20)]
    train.append(example("tea 0", id="unmarked"))
    test = [example("TEA 9!", id="copy"), example("cake", id="new")]
    lessons, counts = usable_lessons(train, test)
    assert counts == {
        "sentences_learnt_from": 8,
        "sentences_also_in_evaluation": 1,
        "sentences_lacking_rationales": 1,
    }
    jobs = tagging_jobs("t", TaggerSettings(encoder=MINILM, folds=4), None, lessons, train + test)
    assert [len(job.inputs["lessons"]) for job in jobs] == [8, 6, 6, 6, 6]
    tagged = [each.id for job in jobs for each in job.inputs["examples"]]
    assert sorted(tagged) == sorted(each.id for each in train + test)
    for job in jobs:
        taught = {text_key(opinions[0].text) for opinions in job.inputs["lessons"]}
        assert not taught & {text_key(each.text) for each in job.inputs["examples"]}
