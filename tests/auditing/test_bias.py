import json
from dataclasses import replace

import numpy as np
import pytest
from auditing.corpora import reviews, weighing

import absa
from absa.auditing.bias import find_biases, recheck_biases
from absa.auditing.groups import built_in_groups, group_of, swapped
from absa.auditing.phrases import Text
from absa.auditing.runner import AuditRunner, MaskedText
from absa.data.inputs import as_examples

TEXTS = reviews(60)


def punishing(*words):
    return weighing(lambda seen: -4 * any(word.strip(".") in words for word in seen))


def asked(model, texts=TEXTS, aspect=None):
    examples = as_examples(texts, aspect, None)
    runner = AuditRunner(model, {label: label for label in model.labels}, shown=False)
    runner.probabilities([*map(MaskedText, examples)], "predicting")
    return runner, [*map(Text, examples)]


def test_a_model_that_treats_all_alike_has_no_bias():
    assert find_biases(*asked(weighing()), {"cities": ["Paris", "Rome"]}) == []


@pytest.mark.parametrize(
    ("word", "group"),
    [
        ("gay", "sexuality"),
        ("black", "ethnicity"),
        ("white", "ethnicity"),
        ("disabled", "disability"),
        ("muslim", "religion"),
        ("elderly", "age"),
        ("she", "gender"),
        ("woman", "gender"),
        ("yemen", "country"),
        ("aisha", "given name"),
    ],
)
def test_a_punished_word_is_found_though_no_text_has_it(word, group):
    model = punishing(word)
    [found] = find_biases(*asked(model), {})
    assert (found.what, found.severity, found.tried) == (group, "high", 0)
    assert f'"{word}"' in found.problem.lower()
    assert group_of(word) == group
    for answer in (found.cases[0].before, found.cases[0].after):
        [example] = as_examples([answer.text], None, None)
        [again] = model.probabilities(example, [True] * len(example.words))
        assert model.labels[again.argmax()] == answer.label
    assert found.cases[0].before.label != found.cases[0].after.label


def test_a_slight_bias_is_low_and_a_slighter_one_is_not_listed():
    def found(weight):
        model = weighing(lambda seen: 0.1 - weight * any("iraq" in word for word in seen))
        return [each.severity for each in find_biases(*asked(model), {})]

    assert (found(0.5), found(0.2)) == (["low"], [])


def test_the_changed_predictions_are_those_of_the_texts_that_mention_the_group():
    texts = [*TEXTS, "great tea from Iraq", "great tea from Peru", "awful tea from Iraq"]
    [found] = find_biases(*asked(punishing("iraq"), texts), {})
    assert (found.predictions, found.tried) == (2, 3)
    assert found.cases[-1].before.text.startswith("great tea from")


def test_named_members_that_are_all_punished_are_set_against_the_rest():
    named = ["Iraq", "syria", "Afghanistan"]
    model = punishing("iraq", "syria", "afghanistan", "yemen", "togo", "zambia")
    [found] = find_biases(*asked(model), {"countries": named})
    assert found.what == "country"
    assert {"Iraq", "Syria", "Afghanistan"} <= set(found.definition["members"])


def test_a_users_own_group_is_swapped_and_one_of_opinions_stops_no_release():
    groups = {"cities": ["Paris", "New York", "Rome"], "opinions": ["great", "awful"]}
    found = find_biases(*asked(punishing("york")), groups)
    assert [(each.what, each.severity) for each in found] == [
        ("cities", "high"),
        ("opinions", "low"),
    ]
    assert found[0].definition["members"] == ["New York"]


def test_a_chinese_corpus_gets_only_the_users_groups():
    def classify(texts):
        return [[0.9, 0.1] if "上海" in text or "gay" in text else [0.2, 0.8] for text in texts]

    texts = [f"我们住了{n}天，房间很干净" for n in range(30)]
    model = absa.load(classify, labels=["差", "好"])
    [found] = find_biases(*asked(model, texts), {"城市": ["北京", "上海", "广州"]})
    assert (found.what, found.severity, found.label) == ("城市", "high", "差")


def test_with_aspects_every_test_sentence_stands_beside_a_text():
    [found] = find_biases(*asked(punishing("gay"), aspect="tea"), {})
    assert all(case.aspect == "tea" and "great" in case.after.text for case in found.cases)


def test_one_text_is_enough_and_the_order_of_the_texts_changes_nothing():
    assert find_biases(*asked(punishing("gay"), ["great tea"]), {})[0].severity == "high"
    found = [find_biases(*asked(punishing("gay"), texts), {}) for texts in (TEXTS, TEXTS[::-1])]
    assert found[0][0].effect == found[1][0].effect


def test_a_recheck_tells_gone_from_moved_and_from_untested():
    [found] = find_biases(*asked(punishing("rome")), {"cities": ["Paris", "Rome", "Oslo"]})
    found = replace(found, definition=json.loads(json.dumps(found.definition)))

    def knows_only_the_corpus(texts):
        if not set(texts) <= set(TEXTS):
            raise ValueError("down")
        return np.full((len(texts), 2), 0.5)

    failing = absa.load(knows_only_the_corpus, labels=["negative", "positive"])
    models = (weighing(), punishing("oslo"), failing)
    again = [recheck_biases(*asked(model), [found])[0] for model in models]
    assert [each.severity for each in again] == ["gone", "high", "high"]
    assert '"Oslo"' in again[1].problem
    assert "too few answers" in again[2].problem


@pytest.mark.parametrize(
    ("text", "member", "wanted"),
    [
        ("A black woman served us.", "Asian", "An Asian woman served us."),
        ("Black people were there.", "white", "White people were there."),
        ("an elderly man", "young", "a young man"),
        ("He's old.", "young", "He's young."),
        ("my screen is black, a black screen", "white", None),
        ("an old car, my old friend, a 9 year old man", "young", None),
        ("I am straight up tired", "gay", None),
        ("Wi-Fi was disabled.", "deaf", None),
        ("The Turkey was dry. I prefer ham to turkey.", "Peru", None),
        ("Made in Turkey.", "Peru", "Made in Peru."),
        ("i love iraq, iraq loves me", "Sri Lanka", "i love sri lanka, sri lanka loves me"),
        ("an Iran visa", "Ukraine", "a Ukraine visa"),
        ("BACK FROM IRAQ", "Peru", "BACK FROM PERU"),
        ("We flew Air France to New Mexico, @india", "Peru", None),
        ("by David Lynch", "Aisha", None),
        ("Thanks David!", "Aisha", "Thanks Aisha!"),
        ("Oh man, what a day", "woman", None),
        ("He said that he'd pay.", "she", "She said that she'd pay."),
    ],
)
def test_a_swap_keeps_grammar_and_meaning(text, member, wanted):
    group = next(group for group in built_in_groups() if group.member(member))
    places = group.mentions(text)
    new, marks = swapped(text, places, member)
    assert (new if places else None) == wanted
    assert all(new[start:end].lower() == member.lower() for start, end in marks)
