import json
import time
from importlib.metadata import PackageNotFoundError

import pytest

from absa import AbsaError
from absa.asw import dependency, lexicon, parsing
from absa.asw.parser_training import train_stanza
from absa.asw.parses import Parses
from absa.data.corpora.conllu import read_conllu
from absa.settings.asw import AswSettings, ParserRecipe
from absa.study.params import load_params
from absa.study.requirements import check_requirements
from helpers import ROOT, conllu, example, quoted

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


# Shaped as EWT, GSDSimp, CFL and Beginner have such sentences, and with jieba's joined words.
NEGATED_AND_GRADED = """
    room/NOUN/5/nsubj was/AUX/5/cop n't/PART/5/advmod that/ADV/5/advmod clean/ADJ/0/root
        = room; n't that clean
    room/NOUN/4/nsubj wasnt/AUX/4/cop that/ADV/4/advmod clean/ADJ/0/root = room; wasnt that clean
    it/PRON/6/nsubj is/AUX/6/cop not/PART/6/advmod a/DET/6/det good/ADJ/6/amod idea/NOUN/0/root
        = idea; not good
    it/PRON/3/nsubj never/ADV/3/advmod tastes/VERB/0/root fresh/ADJ/3/xcomp = ; never fresh
    n't/PART/2/advmod think/VERB/0/root tea/NOUN/5/nsubj is/AUX/5/cop good/ADJ/2/ccomp
        = tea; n't good
    never/ADV/2/advmod had/VERB/0/root good/ADJ/4/amod tea/NOUN/2/obj = tea; never good
    never/ADV/2/advmod drank/VERB/0/root bad/ADJ/4/amod tea/NOUN/2/obj = tea; bad
    tea/NOUN/4/nsubj not/PART/3/advmod even/ADV/4/advmod warm/ADJ/0/root = tea; not warm
    no/DET/2/det room/NOUN/4/nsubj was/AUX/4/cop clean/ADJ/0/root = room; no clean
    nothing/PRON/0/root special/ADJ/1/amod = ; nothing special
    房间/NOUN/5/nsubj 不/ADV/5/advmod 是/AUX/5/cop 很/ADV/5/advmod 干净/ADJ/0/root = 房间; 不很干净
    房间/NOUN/4/nsubj 不是/AUX/4/cop 很/ADV/4/advmod 干净/ADJ/0/root = 房间; 不是很干净
    房间/NOUN/2/nsubj 不是/VERB/0/root 很/ADV/4/advmod 干净/VERB/2/xcomp = 房间; 不是很干净
    不是/VERB/0/root 很/ADV/3/advmod 干净/ADJ/1/ccomp = ; 不是很干净
    不是/VERB/0/root 很/ADV/3/advmod 干净/ADJ/1/parataxis = ; 不是很干净
    房间/NOUN/2/nsubj 没有/VERB/0/root 那么/ADV/4/advmod 干净/ADJ/2/xcomp = 房间; 没有那么干净
    没有/VERB/0/root 那么/ADV/3/advmod 干净/ADJ/1/xcomp = ; 没有那么干净
    没/ADV/2/advmod 有/VERB/0/root 那么/ADV/4/advmod 干净/ADJ/2/ccomp = ; 没那么干净
    价格/NOUN/3/nsubj 不/ADV/3/advmod 算/VERB/0/root 贵/ADJ/3/obj = 价格; 不贵
    不/ADV/2/advmod 觉得/VERB/0/root 房间/NOUN/4/nsubj 干净/ADJ/2/ccomp = 房间; 不干净
    房间/NOUN/4/nsubj 不/ADV/3/advmod 够/ADJ/4/amod 漂亮/ADJ/0/root = 房间; 不漂亮
    房间/NOUN/2/nsubj 不够/VERB/0/root 大/ADJ/2/xcomp = 房间; 不够大
    力度/NOUN/2/nsubj 不够/VERB/0/root = 力度; 不够
    服务/NOUN/2/nsubj 很差/VERB/0/root = 服务; 很差
    很差/NOUN/0/root = ; 很差
    很差/ADJ/3/amod 的/PART/1/mark:rel 服务/NOUN/0/root = 服务; 很差
    服务/NOUN/3/nsubj 很/ADV/3/advmod 差/NOUN/0/root = 服务; 很差
    价格/NOUN/3/nsubj 不/ADV/3/advmod 贵/VERB/0/root = 价格; 不贵
"""


@pytest.mark.parametrize("case", NEGATED_AND_GRADED.replace("\n        ", " ").strip().splitlines())
def test_the_negation_and_the_opinion_stay_in_the_group(supplied, case):
    parse, expected = case.split(" = ")
    text = " ".join(word.partition("/")[0] for word in parse.split())
    found = groups(supplied(conllu(parse)), text, "en" if text.isascii() else "zh")
    assert [each.replace(" ", "") for each in found] == [expected.replace(" ", "")]


def test_a_long_review_and_a_long_sentence_take_little_time(supplied):
    chain = " ".join(f"tea/NOUN/{head}/compound" for head in range(2, 1202))
    parses = supplied(conllu(PHONE, f"{chain} pot/NOUN/1202/nsubj great/ADJ/0/root"))
    text = "This mobile phone is too expensive and not fashionable. " * 800
    text += "tea " * 1200 + "pot great"
    lexicon.opinion_words("en")
    started = time.process_time()
    found = parses.extract(example(text), "en").groups
    assert time.process_time() - started < 5
    assert (len(found), len(found[-1].aspect)) == (1601, 1201)


def test_the_chinese_lexicon_is_read_and_never_executed(tmp_path, monkeypatch):
    assert {"干净", "糟糕"} <= lexicon.opinion_words("zh")
    made = tmp_path / "made"
    (tmp_path / "list.pkl").write_bytes(f"cos\nmkdir\n(V{made.as_posix()}\ntR.".encode())
    monkeypatch.setattr(lexicon, "package_file", lambda *_: tmp_path / "list.pkl")
    lexicon.opinion_words.__wrapped__("zh")
    assert not made.exists()


def test_only_a_study_with_rules_asks_for_the_extra(monkeypatch):
    def missing(package):
        raise PackageNotFoundError(package)

    monkeypatch.setattr(dependency, "version", missing)
    params = load_params(ROOT / "params.yaml")
    check_requirements(params)
    rules = AswSettings(extractors={"r": {"kind": "dependency"}})
    with pytest.raises(AbsaError, match=r'extractors\.r .*stanza.*pip install "\.\[rules\]"'):
        check_requirements(params.model_copy(update={"asw": rules}))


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


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """One tiny tagger and parser for both languages: they learn their two sentences by heart."""
    folder = tmp_path_factory.mktemp("stanza")
    treebank = folder / "treebank.conllu"
    treebank.write_text(conllu(*[PHONE, ROOM] * 11), encoding="utf-8")
    models = {part: folder / part for part in ("tagger", "parser")}
    recipe = ParserRecipe(steps=80, batch_words=64, hidden_size=32)
    for part, own in models.items():
        train_stanza(own, part=part, treebank=treebank, recipe=recipe, language="en", versions=[])
    return treebank, models


def parsed(folder, text, language, models):
    parsing.parse_texts(folder, examples=[example(text)], language=language, versions=[], **models)
    return read_conllu(folder / parsing.PARSES)


def test_stanza_is_trained_scored_and_used(tmp_path, trained):
    treebank, models = trained
    parsing.score_parser(tmp_path, treebank=treebank, language="en", versions=[], **models)
    assert json.loads((tmp_path / "counts.json").read_text())["parser"]["las"] == 100
    text = "This mobile phone is too expensive and not fashionable."
    found = groups(Parses(parsed(tmp_path, text, "en", models)), text)
    assert found == ["mobile phone; too expensive", "mobile phone; not fashionable"]
    text = "房间很干净。房间很干净。"
    found = groups(Parses(parsed(tmp_path, text, "zh", models)), text, "zh")
    assert found == ["房 间; 很 干 净"] * 2


@pytest.mark.parametrize("language", ["en", "zh"])
def test_any_text_is_parsed_whole_in_sentences_of_bounded_length(tmp_path, trained, language):
    text = f"it\x92s \x80\x9f cafe\u0301 _ # {'o' * 5000}<br />{'so , very good ' * 70}"
    sentences = parsed(tmp_path, text, language, trained[1])
    assert [len(each.nodes) for each in sentences] == [10, 198, 82]
    assert Parses(sentences).extract(example(text), language).id == text


def test_the_pretrained_pipeline_is_given_our_words(tmp_path, trained, monkeypatch):
    pipeline, asked = parsing._pipeline("en", **trained[1]), {}
    monkeypatch.setattr("stanza.Pipeline", lambda _, **options: asked.update(options) or pipeline)
    [sentence] = parsed(tmp_path, "It isn't\x97ok", "en", {"tagger": None, "parser": None})
    assert asked["tokenize_pretokenized"]
    assert [node.form for node in sentence.nodes] == ["It", "is", "n't", "\x97", "ok"]


def test_pretrained_models_that_cannot_be_had_are_an_error_and_no_fallback(tmp_path, monkeypatch):
    def offline(*args, **options):
        raise ConnectionError("no route")

    monkeypatch.setattr("stanza.Pipeline", offline)
    with pytest.raises(AbsaError, match=r"(?s)no route.*parser: trained"):
        parsing.parse_texts(
            tmp_path, examples=[example("ok")], language="en", tagger=None, parser=None, versions=[]
        )
