import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa.asw.aggregate import aggregate, aggregated
from absa.rationales.ranking import rank
from absa.records import Group
from absa.settings.asw import Aggregation
from scoring import record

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


def test_a_group_has_a_clear_effect_only_through_a_clear_word():
    plain = record([1e-9, 0.4, 1e-9, 1e-9], first_seen=2, unclear=(2, 4, 5))
    groups = [Group((1, 2), (3,)), Group((4,), (5,))]
    raised = aggregated(plain, groups, "lime+asw", Aggregation())
    assert raised.scores == pytest.approx([0.401, 0.4, 0.001, 0], abs=1e-6)
    assert raised.unclear == (4, 5)
