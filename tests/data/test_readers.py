import json
import subprocess
import sys
from pathlib import Path

import pytest

import absa
from absa.data.readers import read_file
from absa.data.reading import ReadOptions
from helpers import SAMPLES, quoted

XML = SAMPLES / "semeval16.xml"
ABSA = Path(sys.executable).with_name("absa")


def phrases(examples):
    return [[quoted(e, rationale) for rationale in e.rationales] for e in examples]


def test_semeval_is_ordered_by_review_as_a_string_then_by_number():
    reading = read_file(XML, ReadOptions())
    assert [(e.id, e.label, quoted(e, e.target)) for e in reading.examples] == [
        ("10:0:0", "neutral", ""),
        ("2:2:0", "positive", "noodles"),
        ("2:2:1", "positive", "dumplings"),
        ("2:2:2", "negative", "owner"),
        ("2:10:0", "positive", "broth"),
    ]
    assert reading.counts == {"sentences": 4, "sentences_without_opinion": 1, "opinions": 5}


def test_semeval_2014_has_terms_and_categories():
    path = SAMPLES / "semeval14.xml"
    assert [(e.aspect, e.label, quoted(e, e.target)) for e in absa.read(path)] == [
        ("rye bread", "conflict", "rye bread"),
        ("food", "positive", ""),
        ("stools", "negative", "stools"),
    ]
    counts = read_file(path, ReadOptions(aspects="terms")).counts
    assert (counts["opinions"], counts["opinions_of_other_subtask"]) == (2, 1)
    assert counts["targets_with_wrong_offsets"] == 1


def test_aio_brings_its_own_words_with_offsets_into_the_xml_text():
    examples = absa.read(XML, rationales=[SAMPLES / "semeval16.aio"])
    assert phrases(examples) == [
        [""],
        ["Silky"],
        ["crisp"],
        ["was n't welcomming"],
        ["can not fault -EMTCN01-"],
    ]
    last = examples[-1]
    assert [last.text[a:b] for a, b in last.offsets] == [
        "Can",
        "not",
        "fault",
        "the",
        "broth",
        ":)",
    ]
    assert quoted(last, last.target) == "broth"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\n\ncan\tI", "\ncan\tI", "4 blocks for 5 opinions"),
        ("Lunch", "Dinner", "block 1: .* is not the text of opinion 10:0:0"),
        ("Lunch\tO", "Lunch\tB", "line 1: expected a word and I or O"),
    ],
)
def test_an_aio_file_that_does_not_fit_is_refused(tmp_path, old, new, message):
    path = tmp_path / "bad.aio"
    path.write_text((SAMPLES / "semeval16.aio").read_text().replace(old, new))
    with pytest.raises(absa.AbsaError, match=message):
        absa.read(XML, rationales=[path])


def test_asqp_takes_the_occurrence_nearest_the_target():
    reading = read_file(SAMPLES / "asqp.txt", ReadOptions())
    cake, drinks = reading.examples[-2:]
    assert (cake.aspect, cake.rationales) == ("FOOD#STYLE_OPTIONS", ((7,),))
    assert drinks.rationales == ()
    assert reading.counts["phrases_found_twice"] == reading.counts["phrases_not_found"] == 1


def test_phrases_align_by_target_across_a_corrected_typo_and_acos_fills_the_gaps():
    reading = read_file(XML, ReadOptions(), [SAMPLES / "asqp.txt", SAMPLES / "acos.tsv"])
    assert phrases(reading.examples) == [
        [],
        ["Silky"],
        ["crisp"],
        ["was n't welcomming"],
        ["Cannot fault"],
    ]
    assert reading.counts["asqp_sentences_matched_fuzzily"] == 1
    assert reading.counts["asqp_sentences_unaligned"] == 1
    assert reading.counts["asqp_quadruples_unaligned"] == 2
    assert reading.counts["acos_opinions_given_a_phrase"] == 1


def test_phrases_of_another_corpus_are_refused():
    with pytest.raises(absa.AbsaError, match="matches none"):
        absa.read(SAMPLES / "semeval14.xml", rationales=[SAMPLES / "asqp.txt"])


def test_csv_tells_an_empty_rationale_from_a_missing_one():
    examples = absa.read(SAMPLES / "reviews.csv")
    assert phrases(examples) == [["Lovely"], ["was n't moving"], [""], ["cold stale"], []]
    assert [example.sentence for example in examples] == ["2", "2", "4", "5", "6"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text,label\nfine,positive\n ,negative\n", "row 3: the text is empty"),
        ("a.csv", "text,rationale\nfine,good\n", "row 2: the rationale 'good' is not in the text"),
        ("a.csv", "text,label\nfine, really,positive\n", "row 2: 3 cells under 2 columns"),
        ("a.csv", 'text,label\n"fine,positive\n', "Check its quotes"),
        ("a.csv", "id,text\n1,fine\n1,good\n", "row 3: the id '1' is used twice"),
        ("a.csv", "stars,label\n5,positive\n", "no column"),
        ("a.csv", "text,label\n", "no examples"),
        ("a.xml", "<Reviews><Review>", "not well-formed"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities"),
        ("a.txt", "fine####[['a', 'b']]", "line 1: expected"),
        ("a.tsv", "fine\t0,1 A#B 2 0,9", "line 1: expected"),
        ("a.bin", "what is this", "--format"),
    ],
)
def test_bad_files_get_a_message_with_the_place(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(absa.AbsaError, match=message):
        absa.read(tmp_path / name)


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.*")), ids=lambda path: path.name)
def test_convert_prints_each_example_as_a_line(path):
    done = subprocess.run(
        [ABSA, "convert", path], capture_output=True, check=True, encoding="utf-8"
    )
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [row["id"] for row in rows] == [example.id for example in absa.read(path)]
    for row in rows:
        assert {"id", "text", "words", "offsets", "aspect", "label", "rationales"} <= row.keys()
        assert [row["text"][a:b] for a, b in row["offsets"]] == row["words"]
    assert f"opinions: {len(rows)}" in done.stderr


def test_a_mistake_is_one_message_and_status_2(tmp_path):
    done = subprocess.run(
        [ABSA, "convert", "gone.csv"], capture_output=True, text=True, cwd=tmp_path
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "absa: gone.csv cannot be read: No such file or directory.\n"
