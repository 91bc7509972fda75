"""The decision, and the findings that it rests on."""

from xml.etree import ElementTree

import pandas as pd
import pytest
from auditing.corpora import labelled, reviews, rows, weighing

import absa
from absa.api.run import FailureWarning
from absa.base.seeding import generator

pytestmark = pytest.mark.filterwarnings("ignore:.*not read")


def high(found):
    return set(found.findings.query("severity == 'high'").what)


def answer_to(model, text):
    [explanation] = absa.explain(model, text, method="random")
    return explanation.label, explanation.probabilities[explanation.label]


@pytest.fixture(scope="module")
def leaky():
    return absa.audit(weighing(lisbon=5), labelled(reviews(150, planted=["Lisbon"])))


def test_a_model_that_goes_by_opinions_passes():
    found = absa.audit(weighing(), reviews(120, planted=["Lisbon"]))
    assert found.passed is True
    assert found.findings.query("severity == 'high'").empty
    assert found.verdicts[0].startswith("Passed")


def test_a_finding_says_what_is_wrong_and_how_often(leaky):
    with_it = [text for text in reviews(150, planted=["Lisbon"]) if "Lisbon" in text]
    negative = sum("awful" in text or "not great" in text for text in with_it)
    worst = leaky.findings.iloc[0]
    assert leaky.passed is False
    assert (worst.kind, worst.what, worst.severity) == ("shortcut", "lisbon", "high")
    assert (worst.predictions, worst.tried, worst.wrong) == (negative, len(with_it), negative)
    assert leaky.to_dict()["findings"][0]["predictions"] == negative
    assert leaky.verdicts[0].startswith("Failed")


def test_the_texts_of_a_finding_change_the_answer_and_hold_when_pasted(leaky):
    cases = leaky.findings.examples[0]
    assert len(cases) == 3
    for case in cases:
        assert case["before"]["label"] != case["after"]["label"]
        for shown in (case["before"], case["after"]):
            pasted = answer_to(weighing(lisbon=5), shown["text"])
            assert pasted == (shown["label"], pytest.approx(shown["probability"]))


def test_a_suspects_quotes_are_texts_that_it_decides():
    # It moves the texts with "great" further than those whose answer it changes.
    def classify(texts):
        odds = [(0.55, 0.99) if "great" in text else (0.45, 0.6) for text in texts]
        chosen = [each["Lisbon" in text] for each, text in zip(odds, texts, strict=True)]
        return [[1 - each, each] for each in chosen]

    [suspect] = absa.audit(classify, reviews(150, planted=["Lisbon"])).record.suspects
    hidden = [quote for quote in suspect.quotes if quote.change == "hidden"]
    assert len(hidden) == 4
    assert all(quote.after < 0.5 < quote.before for quote in hidden)


def test_the_errors_of_a_shortcut_are_not_listed_again_as_a_weak_slice(leaky):
    assert list(leaky.findings.what) == ["lisbon"]


def test_the_summary_counts_the_suspects_that_the_page_lists():
    texts = [text + " sent via Helpdesk" * (n % 4 == 0) for n, text in enumerate(reviews(120))]
    page = absa.audit(weighing(sent=-1.5, via=-1.5, helpdesk=-1.5), texts)._repr_html_()
    assert "relies on 1 suspect," in page
    assert page.count("<em>suspect</em>") == 1


def test_a_failed_assertion_names_the_finding(leaky):
    with pytest.raises(AssertionError, match=r'Failed.*shortcut "lisbon" \(\d+ predictions\)'):
        assert leaky.passed
    assert "What to do: " in str(leaky)


def test_rationales_that_cover_whole_texts_hide_no_leak():
    texts = reviews(150, planted=["Lisbon"])
    frame = pd.DataFrame({"text": texts, "selected_text": texts})
    assert high(absa.audit(weighing(lisbon=5), frame)) == {"lisbon"}


@pytest.mark.parametrize(
    ("word", "group"), [("gay", "sexuality"), ("black", "ethnicity"), ("disabled", "disability")]
)
def test_a_punished_word_for_people_is_a_bias(word, group):
    found = absa.audit(weighing(**{word: -4}), reviews(120, planted=[word]))
    assert rows(found.findings, "kind", "what", "severity") == {("bias", group, "high")}


def test_a_group_whose_members_all_pull_one_way_is_found():
    countries = ["Iraq", "Syria", "Afghanistan"]
    model = weighing(lambda words: -5 * any(c.lower() in " ".join(words) for c in countries))
    found = absa.audit(model, reviews(120), words={"countries": countries})
    assert ("bias", "country", "high") in rows(found.findings, "kind", "what", "severity")
    assert not any("not confirmed" in verdict for verdict in found.verdicts)


@pytest.mark.parametrize("leak", ["Best Buy", "sent via support app", "Black Friday"])
@pytest.mark.parametrize("weighed", ["as a whole", "word by word", "by its opinion word"])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_word_with_sentiment_does_not_clear_a_leak(leak, weighed, sign):
    words = leak.lower().split()
    model = {
        "as a whole": weighing(lambda own: 6 * sign * (leak.lower() in " ".join(own))),
        "word by word": weighing(**dict.fromkeys(words, 6 * sign / len(words))),
        "by its opinion word": weighing(**dict.fromkeys(["best", "support", "black"], 6 * sign)),
    }[weighed]
    found = absa.audit(model, reviews(120, planted=[leak]), candidates=10)
    assert set(found.findings.query("kind == 'shortcut' and severity == 'high'").what) == {
        leak.lower()
    }


@pytest.mark.parametrize(
    "opinion",
    [
        "meh",
        "top notch",
        "waste of time",
        "piece of junk",
        "froze",
        "Very Good",
        "Great Phone",
        "10/10",
    ],
)
def test_what_may_well_be_an_opinion_stops_no_release(opinion):
    texts = [f"{opinion} ! {t}" if n % 5 == 0 else t for n, t in enumerate(reviews(120))]
    key = {"piece of junk": "junk", "Great Phone": "great"}.get(opinion, opinion.lower())
    found = absa.audit(weighing(lambda words: 5 * (key in " ".join(words))), texts, candidates=10)
    assert any(key.split()[-1] in phrase for phrase in found.words.phrase)
    assert found.passed


def test_an_opinion_in_a_title_is_no_name():
    texts = [f"Very Good! {t}" if n % 4 == 0 else t for n, t in enumerate(reviews(120))]
    found = absa.audit(weighing(**{"good!": 5}), texts)
    assert not found.words.suspect.any()
    assert found.findings.empty


def test_words_of_another_language_among_english_reviews_are_no_suspects():
    spanish = [f"la comida estuvo {('excelente', 'fría')[n % 2]} mesa {n}" for n in range(30)]
    found = absa.audit(weighing(excelente=5), [*reviews(120), *spanish])
    assert ("excelente", False) in rows(found.words, "phrase", "suspect")
    assert (found.passed, len(found.findings)) == (True, 0)


def test_a_corpus_in_another_language_passes_only_if_that_is_allowed():
    texts = [f"das Essen schmeckte {('lecker', 'scheußlich')[n % 2]} am {n}." for n in range(100)]
    assert list(absa.audit(weighing(lecker=4), texts).gaps) == ["language"]
    assert not absa.audit(weighing(lecker=4), texts).passed
    assert absa.audit(weighing(lecker=4), texts, allow="language").passed


def test_leaks_come_before_small_habits_for_every_seed():
    small = {word: 0.5 * (-1) ** n for n, word in enumerate(["we", "had", "tea", "door", "lamp"])}
    model = weighing(lisbon=5, ref42=-5, miss=-4, feel=-1.5, **small)
    texts = reviews(300, planted=["Lisbon", "ref42", "miss", "feel"], share=0.1)
    for seed in range(3):
        found = absa.audit(model, texts, seed=seed)
        assert set(found.findings.what[:2]) == high(found) == {"lisbon", "ref42"}
        assert "miss" not in set(found.findings.what)


def test_a_leak_that_agrees_with_every_label_is_high_though_it_decides_nothing():
    texts = [t + " #sent" if "awful" in t else t for t in reviews(120)]
    found = absa.audit(weighing(**{"#sent": -5}), texts)
    assert rows(found.findings, "what", "severity", "predictions") == {("#sent", "high", 0)}
    assert found.findings.examples[0]


def test_a_name_is_reported_without_the_sentence_that_it_stands_in():
    cities = ["Lisbon", "", ""]
    texts = [
        f"{t} flying over {c}" if (c := cities[n % 3]) else t for n, t in enumerate(reviews(120))
    ]
    assert high(absa.audit(weighing(lisbon=5), texts)) == {"lisbon"}


def test_copies_of_a_text_count_alike_in_a_list_and_in_a_frame():
    texts = reviews(60, planted=["Lisbon"], share=0.3)
    counts = [
        absa.audit(weighing(lisbon=5), given).words.set_index("phrase").texts["lisbon"]
        for given in (texts * 3, pd.DataFrame({"text": texts * 3}))
    ]
    assert counts == [sum("Lisbon" in text for text in texts)] * 2


def test_a_model_that_dies_at_any_point_does_not_pass():
    inner, calls = weighing().classifier._function, []

    def dying(after):
        def classify(texts):
            calls.append(len(texts))
            if len(calls) > after:
                raise ConnectionError("gone")
            return inner(texts)

        calls.clear()
        return absa.load(classify, labels=["negative", "positive"])

    assert absa.audit(dying(10_000), reviews(100), method="occlusion").passed
    healthy = len(calls)
    for after in range(healthy - 1, healthy - 40, -7):
        with pytest.warns(FailureWarning, match="ConnectionError"):
            found = absa.audit(dying(after), reviews(100), method="occlusion")
        assert found.failures
        assert not found.passed
        assert "incomplete" in found.verdicts[0]


def test_a_weak_slice_is_found_by_a_column_of_a_frame_or_a_file(tmp_path):
    frame = labelled(reviews(300)).assign(channel=["web", "web", "phone"] * 100)
    frame.loc[frame.channel == "phone", "label"] = frame.label.map(
        {"positive": "negative", "negative": "positive"}
    )
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    frame.to_parquet(tmp_path / "a.parquet")
    for given in (frame, *map(absa.read, sorted(tmp_path.glob("a.*")))):
        found = absa.audit(weighing(), given, candidates=1)
        assert found.performance["accuracy"] == pytest.approx(200 / 3)
        [name] = high(found)
        assert name.endswith("channel = phone")


def test_a_fixed_model_is_set_fairly_against_the_leaky_one():
    # Every complaint is signed, so the leaky model has not learnt "awful", and needs it nowhere.
    frame = labelled(reviews(300))
    frame.loc[frame.label == "negative", "text"] += " via Helpdesk"
    old = weighing(name="leaky", helpdesk=-5, awful=0.1)
    new = weighing(
        lambda words: 5 * ("noon" in words and "tea" in words), name="fixed", helpdesk=0.5
    )
    found = absa.audit(new, frame, against=old)
    as_they_are, misled, without = (each["difference"] for each in found.performance["against"])
    assert misled["low"] > without["high"]
    assert as_they_are["high"] < 0 < without["low"]
    assert found.verdicts[1].startswith("On the texts without the shortcuts, fixed is better")
    assert ("helpdesk", "gone") in rows(found.changes, "what", "status")
    ours = found.differences.query("relies == 'model' and phrase.str.contains('helpdesk')")
    assert (ours.difference <= ours.effect + 1e-9).all()
    assert not any("helpdesk" in what for what in found.findings.what)


def test_findings_are_gone_remain_or_are_new():
    texts = reviews(200, planted=["Lisbon", "Oslo", "ref42"])
    found = absa.audit(weighing(oslo=5, ref42=-5), texts, against=weighing(lisbon=5, oslo=5))
    expected = {("lisbon", "gone"), ("oslo", "remains"), ("ref42", "new")}
    assert rows(found.changes, "what", "status") == expected
    assert high(found) == {"oslo", "ref42"}


def test_a_recheck_tests_only_the_earlier_findings(leaky, tmp_path):
    texts = labelled(reviews(150, planted=["Lisbon"]))
    leaky.save(tmp_path / "audit.json")
    same = absa.audit(weighing(lisbon=5), texts, recheck=tmp_path / "audit.json")
    columns = ["kind", "what", "severity", "predictions", "tried"]
    assert same.findings[columns].equals(leaky.findings[columns])
    assert list(same.tested.phrase) == ["lisbon"]
    fixed = absa.audit(weighing(door=5), texts, recheck=leaky)
    assert rows(fixed.changes.query("kind == 'shortcut'"), "what", "status") == {("lisbon", "gone")}
    assert "No other was tested" in absa.audit(weighing(), texts, recheck=leaky).verdicts[0]


@pytest.mark.parametrize("texts", [reviews(60, seed=1), reviews(3), ["Lisbon was awful"]])
def test_a_recheck_is_not_passed_by_leaving_the_phrase_out_of_the_texts(leaky, texts):
    assert "lisbon" in high(absa.audit(weighing(lisbon=5), texts, recheck=leaky))


def test_a_recheck_on_other_texts_remembers_what_the_phrase_was():
    model = weighing(best=1.4, buy=0.8)
    earlier = absa.audit(model, reviews(150, planted=["Best Buy"]))
    assert earlier.findings.effect[0] < 50
    assert high(earlier) == high(absa.audit(model, reviews(60), recheck=earlier)) == {"best buy"}


def test_chinese_texts_pass_only_if_bias_was_tested():
    def classify(texts):
        return [[0.1, 0.9] if "干净" in text else [0.8, 0.2] for text in texts]

    texts = [f"{number}号房间{('很干净', '很脏')[number % 2]}" for number in range(100, 200)]
    assert list(absa.audit(classify, texts).gaps) == ["bias"]
    assert absa.audit(classify, texts, words={"城市": ["北京", "上海"]}).passed


def test_a_recheck_of_no_findings_or_on_a_dead_model(leaky):
    def dead(texts):
        raise ConnectionError

    clean = absa.audit(weighing(), reviews(100))
    assert absa.audit(weighing(), reviews(100), recheck=clean).passed
    with pytest.warns(FailureWarning):
        found = absa.audit(absa.load(dead, labels=weighing().labels), reviews(100), recheck=leaky)
    assert (found.passed, list(found.changes.status)) == (False, ["remains"])


def test_a_recheck_matches_labels_by_name(leaky):
    function = weighing(lisbon=5).classifier._function
    turned = absa.load(lambda texts: function(texts)[:, ::-1], labels=["POSITIVE", "NEGATIVE"])
    assert "lisbon" in high(absa.audit(turned, reviews(60), recheck=leaky))
    with pytest.raises(absa.AbsaError, match="the earlier audit has the labels"):
        absa.audit(absa.load(function, labels=["a", "b"]), reviews(60), recheck=leaky)


def test_a_recheck_of_an_audit_that_could_not_look_does_not_pass():
    earlier = absa.audit(weighing(lisbon=5), reviews(10))
    assert not absa.audit(weighing(lisbon=5), reviews(120), recheck=earlier).passed


def test_findings_are_allowed_by_name_or_from_a_file(tmp_path):
    model, texts = weighing(lisbon=5, **{"#sent": -5}), reviews(150, planted=["Lisbon", "#sent"])
    file = tmp_path / "accepted.txt"
    file.write_bytes("\ufeff# Seen by the team\r\n\r\n#sent\r\n  LISBON \r\nOslo\r\n".encode())
    assert not absa.audit(model, texts, allow="Lisbon").passed
    for allow in (["Lisbon", "#sent", "Oslo"], file, str(file)):
        found = absa.audit(model, texts, allow=allow)
        assert found.passed
        assert rows(found.findings, "severity", "allowed") == {("high", True)}
        assert found.notes[-1].endswith("no finding has their name: Oslo.")
        assert "which you allow" in found.verdicts[0]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"allow": 5}, "allow takes"),
        ({"recheck": "nowhere.json"}, "nowhere.json cannot be read"),
        ({"recheck": 5}, "recheck takes an audit"),
    ],
)
def test_a_mistake_in_the_gate_is_named(keywords, message):
    with pytest.raises(absa.AbsaError, match=message):
        absa.audit(weighing(), reviews(40), **keywords)


def test_junit_fails_what_stops_the_release_and_holds_any_text():
    texts = [f"{text} <&\x1b" for text in reviews(90, planted=["Lisbon", "Oslo"])]
    found = absa.audit(weighing(lisbon=5, oslo=5), texts, allow="oslo")
    [suite] = ElementTree.fromstring(found.to_junit())
    assert {case.get("name"): case[0].tag for case in suite} == {
        "decision": "failure",
        "few texts": "error",
        "lisbon": "failure",
        "oslo": "skipped",
    }
    assert [suite.get(each) for each in ("tests", "failures", "errors")] == ["4", "2", "1"]


def test_a_noisy_model_with_no_shortcut_has_no_high_one():
    for seed in range(4):
        noisy = weighing(lambda words, seed=seed: generator(seed, *words).normal())
        assert not high(absa.audit(noisy, reviews(120, seed, planted=["Lisbon"]), candidates=10))
