"""The readers of the formats that Li et al.'s study takes."""

import csv
import io
import json

import pytest

import absa
from absa.cli.main import main
from absa.data.corpora.conllu import read_conllu
from helpers import quoted

TREE = "(1 (2 (2 The) (2 plot)) (1 (0 (2 falls) (1 flat)) (2 (2 -LRB-) (2 (3 nice) (2 8\xa01/2)))))"
PEOPLE = """,text_id,sentence,original_label,label,age,rationale_binary
0,7,"Dull, isn't it?",negative,negative,30,"[1, 0, 0]"
1,7,"Dull, isn't it?",negative,positive,40,"[0, 0, 1]"
2,7,"Dull, isn't it?",negative,negative,50,"[1, 1, 0]"
"""
SPANS = """id,AspectTerms,A_start,A_end,OpinionTerms,O_start,O_end,Categories,Polarities
1,杯子,0,2,结实,3,5,整体,正面
1,_, , ,便宜,6,8,价格,正面
2,茶,0,1,香,1,2,气味,正面
2,_, , ,贵,3,4,价格,负面
"""
PAIR = [
    {
        "id": 1,
        "context": "茶 很香",
        "sent_token": [*"茶 很香"],
        "sample_type": "ori",
        "rel_ids": [5],
    },
    {"id": 5, "context": "茶真香", "sent_token": [*"茶真香"], "sample_type": "disturb"},
]


def lines(rows):
    return "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)


@pytest.fixture
def saved(tmp_path):
    def save(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


def rationales(example):
    return [quoted(example, words) for words in example.rationales]


def test_labelled_lines(saved):
    found = absa.read(saved("films.train", "1 a warm film .\r\n\r\n0 2 hours lost\r\n"))
    assert [(e.label, e.text) for e in found] == [
        ("positive", "a warm film ."),
        ("negative", "2 hours lost"),
    ]
    [review] = absa.read(saved("a.tsv", 'label\ttext_a\n0\t"太吵了\n'), format="chnsenticorp")
    assert (review.label, review.words) == ("negative", ('"', "太", "吵", "了"))


def test_a_tree_gives_its_strongest_phrases_and_a_neutral_one_is_left_out(saved):
    [tree] = absa.read(saved("trees.txt", f"{TREE}\n(2 (2 A) (3 film))\n"))
    assert tree.words[-3:] == ("(", "nice", "8\xa01/2")
    assert (tree.label, rationales(tree)) == ("negative", ["falls flat nice"])


def test_peoples_rationales_count_if_they_gave_the_original_label(saved):
    [sentence] = absa.read(saved("people.csv", PEOPLE))
    assert (sentence.label, rationales(sentence)) == ("negative", ["Dull", "Dull is n't"])


def test_spans_give_a_review_its_label_and_rationales(saved):
    reviews = saved("reviews.csv", "id,Reviews\n1,杯子很结实，便宜\n2,茶香但贵\n")
    first, second = absa.read(reviews, format="zhijiang", rationales=[saved("spans.csv", SPANS)])
    assert (first.label, second.label, first.target) == ("positive", "mixed", (0, 1))
    assert rationales(first) == ["杯 子 结 实", "便 宜"]
    with pytest.raises(absa.AbsaError, match="row 2: '结实' is not at 2 to 4"):
        absa.read(reviews, rationales=[saved("bad.csv", SPANS.replace("3,5", "2,4"))])


def resaved(table, title="", **dialect):
    header, *rows = csv.reader(io.StringIO(table))
    written = io.StringIO()
    csv.writer(written, **dialect).writerows([[name.upper() for name in header], *rows])
    return title + written.getvalue()


@pytest.mark.parametrize(
    "form",
    [{"delimiter": ";"}, {"delimiter": "\t"}, {"quoting": csv.QUOTE_ALL}, {"title": "Export\n\n"}],
)
def test_research_tables_survive_a_spreadsheet(saved, form):
    clean = absa.read(saved("clean.csv", PEOPLE))
    assert absa.read(saved("people.csv", resaved(PEOPLE, **form))) == clean
    reviews = saved("reviews.csv", resaved("id,Reviews\n1,杯子很结实，便宜\n2,茶香但贵\n", **form))
    spans = saved("spans.csv", resaved(SPANS, **form))
    first, _ = absa.read(reviews, format="zhijiang", rationales=[spans])
    assert rationales(first) == ["杯 子 结 实", "便 宜"]


@pytest.mark.parametrize(
    "line", [TREE, "很快\tO B-Opinion", "slow disk####[([1], [0], 'NEG')]"], ids=range(3)
)
def test_a_title_does_not_turn_a_research_file_into_plain_text(saved, line):
    with pytest.raises(absa.AbsaError, match="line 1: expected"):
        absa.read(saved("file.txt", f"My export\n{line}\n"))


@pytest.mark.parametrize(("tokens", "text"), [(["fine", "tea"], "fine tea"), ([*"茶香"], "茶香")])
def test_tokens_that_do_not_spell_their_context_are_joined_as_their_script_is(saved, tokens, text):
    [found] = absa.read(saved("senti", lines([{"id": 1, "context": "?", "sent_token": tokens}])))
    assert found.text == text


@pytest.mark.parametrize(
    "gold", [{"rationales": [[2, 3], [0]]}, {"rationale_ids": [[["2", "3"], ["0"]]]}]
)
def test_the_benchmarks_pairs_and_gold_survive_converting(saved, gold, capsys):
    files = (
        saved("senti", lines(PAIR)),
        saved("gold", lines([{"sent_id": 1, "sent_label": 1} | gold])),
    )
    original, copy = found = absa.read(files[0], rationales=[files[1]])
    assert (original.label, rationales(original)) == ("positive", ["很 香", "茶"])
    assert (original.original, copy.original, copy.label) == (None, "1", None)
    main(["convert", str(files[0]), "--rationales", str(files[1])])
    assert absa.read(saved("again.jsonl", capsys.readouterr().out)) == found


def test_triplets_and_tags(saved):
    line = "The hard disk is too slow####[([1, 2], [4, 5], 'NEG')]"
    [triplet] = absa.read(saved("triplets.txt", line))
    assert (triplet.aspect, triplet.label, rationales(triplet)) == (
        "hard disk",
        "negative",
        ["too slow"],
    )
    tags = "B-Aspect I-Aspect I-Aspect I-Aspect O B-Opinion B-Opinion"
    found = absa.read(saved("tags.txt", f"wifi 快稳\t{tags}"))
    assert [(e.target, e.rationales) for e in found] == [
        ((0,), ((),)),
        ((), ((1,),)),
        ((), ((2,),)),
    ]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("sst2", "2 too good"),
        ("sst-trees", TREE[:-1]),
        ("sst-trees", TREE + ")"),
        ("sst-trees", "(7 good)"),
        ("sst-trees", "(3 very good)"),
        ("chnsenticorp", "好\t1"),
        ("jakobsen", PEOPLE.replace("[1, 1, 0]", "[1, 1]")),
        ("jakobsen", PEOPLE.replace(",40,", ",")),
        ("benchmark", lines([PAIR[0], PAIR[0]])),
        ("benchmark", lines([PAIR[0] | {"sent_token": "茶"}])),
        ("benchmark", lines([PAIR[0] | {"sent_token": [1]}])),
        ("aste", "slow####[([0], [1], 'NEG')]"),
        ("aste", "slow disk####[([1], [0], 'BAD')]"),
        ("bio", "很快\tO"),
    ],
)
def test_a_malformed_line_is_named(saved, format, text):
    with pytest.raises(absa.AbsaError, match=r"file, (line|row) \d"):
        absa.read(saved("file", text), format=format)


def test_a_parse_that_is_no_tree_is_refused(saved):
    rows = "1\ta\t_\tX\t_\t_\t2\tdep\t_\t_\n2\tb\t_\tX\t_\t_\t1\tdep\t_\t_\n"
    with pytest.raises(absa.AbsaError, match="do not form a tree"):
        read_conllu(saved("loop.conllu", rows))


@pytest.mark.parametrize(
    ("name", "format", "sentences"),
    [
        ("sst2/stsa.binary.dev", None, 872),
        ("sst-trees/dev.txt", None, 872),
        ("jakobsen23/SST_annot_after_processing.csv", None, 263),
        ("dutrust-sample/senti_ch", None, 100),
        ("dutrust-sample/senti_en", None, 100),
        ("aste-v2/14lap/test_triplets.txt", None, 328),
        ("skep-bio/train_ext.txt", None, 800),
        ("chnsenticorp/dev.tsv", "chnsenticorp", 1200),
    ],
)
def test_the_public_files(public_data, name, format, sentences):
    found = absa.read(public_data / name, format=format)
    assert len({example.id.partition(":")[0] for example in found}) == sentences


def test_the_public_spans(public_data):
    folder = public_data / "zhijiang"
    found = absa.read(folder / "Train_reviews.csv", rationales=[folder / "Train_labels.csv"])
    labels = [review.label for review in found]
    assert (len(found), labels.count("positive"), labels.count("negative")) == (3229, 2729, 222)
