import json

import pytest

from absa import AbsaError
from absa.asw import parsing
from absa.asw.parser_training import train_stanza
from absa.asw.parses import Parses
from absa.data.corpora.conllu import read_conllu
from absa.settings.asw import ParserRecipe
from helpers import conllu, example, quoted

PHONE = (
    "This/DET/3/det mobile/ADJ/3/amod phone/NOUN/6/nsubj is/AUX/6/cop too/ADV/6/advmod "
    "expensive/ADJ/0/root and/CCONJ/9/cc not/PART/9/advmod fashionable/ADJ/6/conj ./PUNCT/6/punct"
)
ROOM = "房间/NOUN/3/nsubj 很/ADV/3/advmod 干净/VERB/0/root 。/PUNCT/3/punct"


def groups(parses, text, language="en"):
    opinion = example(text)
    found = parses.extract(opinion, language).groups
    return [f"{quoted(opinion, g.aspect)}; {quoted(opinion, g.opinion)}" for g in found]


@pytest.fixture
def supplied(tmp_path):
    def parses(text):
        (tmp_path / "given.conllu").write_text(text, encoding="utf-8")
        return Parses(read_conllu(tmp_path / "given.conllu"))

    return parses


@pytest.mark.parametrize(
    ("parse", "expected"),
    [
        (PHONE, ["mobile phone; too expensive", "mobile phone; not fashionable"]),
        ("no/DET/3/det good/ADJ/3/amod reason/NOUN/0/root", ["reason; no good"]),
        (
            "we/PRON/2/nsubj love/VERB/0/root sea/NOUN/4/compound views/NOUN/2/obj",
            ["sea views; love"],
        ),
        ("guests/NOUN/2/nsubj hate/VERB/0/root noise/NOUN/2/obj", ["noise; hate"]),
        (
            "tea/NOUN/4/nsubj does/AUX/4/aux n't/PART/4/advmod taste/VERB/0/root fresh/ADJ/4/xcomp",
            ["tea; n't fresh"],
        ),
        ("happy/ADJ/0/root with/ADP/3/case prices/NOUN/1/obl", ["prices; happy"]),
        (
            "fans/NOUN/2/nsubj run/VERB/0/root really/ADV/4/advmod well/ADV/2/advmod",
            ["fans; really well"],
        ),
        ("Kobo/PROPN/4/nsubj is/AUX/4/cop best/ADJ/4/amod reader/NOUN/0/root", ["Kobo; best"]),
        (
            "tea/NOUN/5/nsubj and/CCONJ/3/cc cake/NOUN/1/conj also/ADV/5/advmod great/ADJ/0/root",
            ["tea; great", "cake; great"],
        ),
        (
            "great/ADJ/2/amod tea/NOUN/0/root but/CCONJ/5/cc rude/ADJ/5/amod staff/NOUN/2/conj",
            ["tea; great", "staff; rude"],
        ),
        (
            "it/PRON/3/nsubj not/PART/3/advmod warm/ADJ/0/root or/CCONJ/5/cc funny/ADJ/3/conj",
            ["; not warm", "; not funny"],
        ),
        ("we/PRON/2/nsubj ate/VERB/0/root lunch/NOUN/2/obj", []),
    ],
)
def test_english_rules(supplied, parse, expected):
    text = " ".join(word.partition("/")[0] for word in parse.split())
    assert groups(supplied(conllu(parse)), text) == expected


def test_chinese_words_become_characters_across_sentences(supplied):
    second = "不/ADV/2/advmod 喜欢/VERB/0/root 酒店/NOUN/4/nmod 早餐/NOUN/2/obj"
    found = groups(supplied(conllu(second, ROOM)), "房间很干净。 不喜欢酒店早餐", "zh")
    assert found == ["房 间; 很 干 净", "酒 店 早 餐; 不 喜 欢"]


def test_a_token_that_its_words_do_not_spell_and_a_text_with_no_parse(supplied):
    words = conllu("can/AUX/3/aux not/PART/3/advmod love/VERB/0/root cake/NOUN/3/obj")
    parses = supplied("1-2\tcant" + "\t_" * 8 + "\n" + words)
    assert groups(parses, "Cant love cake") == ["cake; Cant love"]
    with pytest.raises(AbsaError, match="has no parse from 'atall' on"):
        groups(parses, "Cant love cake at all")


@pytest.mark.parametrize(
    ("language", "parse", "text", "expected"),
    [
        (
            "en",
            PHONE,
            "This mobile phone is too expensive and not fashionable.",
            ["mobile phone; too expensive", "mobile phone; not fashionable"],
        ),
        ("zh", ROOM, "房间很干净。房间很干净。", ["房 间; 很 干 净"] * 2),
    ],
)
def test_stanza_is_trained_scored_and_used(tmp_path, language, parse, text, expected):
    treebank = tmp_path / "treebank.conllu"
    treebank.write_text(conllu(*[parse] * 6), encoding="utf-8")
    shared = {"language": language, "versions": []}
    models = {part: tmp_path / part for part in ("tagger", "parser")}
    recipe = ParserRecipe(steps=80, batch_words=64, hidden_size=32)
    for part, folder in models.items():
        train_stanza(folder, part=part, treebank=treebank, recipe=recipe, **shared)
    parsing.score_parser(tmp_path, treebank=treebank, **shared, **models)
    assert json.loads((tmp_path / "counts.json").read_text())["parser"]["las"] == 100
    parsing.parse_texts(tmp_path, examples=[example(text)], **shared, **models)
    assert groups(Parses(read_conllu(tmp_path / parsing.PARSES)), text, language) == expected


def test_pretrained_models_that_cannot_be_had_are_an_error_and_no_fallback(tmp_path, monkeypatch):
    def offline(*args, **options):
        raise ConnectionError("no route")

    monkeypatch.setattr("stanza.Pipeline", offline)
    with pytest.raises(AbsaError, match=r"(?s)no route.*parser: trained"):
        parsing.parse_texts(
            tmp_path, examples=[example("ok")], language="en", tagger=None, parser=None, versions=[]
        )
