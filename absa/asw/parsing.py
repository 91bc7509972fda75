"""These jobs run Stanza's pretrained pipeline, or a tagger and a parser that were trained here."""

import json
import logging
import re
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Any

from absa.asw.interface import COUNTS
from absa.asw.parser_training import STANZA_LANGUAGES, WEIGHTS
from absa.base.errors import AbsaError
from absa.base.storage import write_json
from absa.data.corpora.conllu import read_conllu
from absa.models.accelerator import device
from absa.records import Example

PARSES = "parses.conllu"
_PROCESSORS = "tokenize,pos,lemma,depparse"
_SENTENCE_END = re.compile(r"[.!?…。！？；]+|</?(br|p)/?>", re.IGNORECASE)
_CLAUSE_ENDS = {",", ";", ":", "，", "、", "："}
# Parsing takes time and memory by the square of a sentence's length.
_MOST_WORDS = 200
# Stanza pads every word of a batch to the longest, so it is shown only the start of a long one.
_MOST_CHARACTERS = 100


def parse_texts(
    folder: Path,
    *,
    examples: Sequence[Example],
    language: str,
    tagger: Path | None,
    parser: Path | None,
    versions: Sequence[str],
) -> None:
    """Parse the examples into a CoNLL-U file. `versions` serves only the job's key.

    Stanza is given our words, because its own tokenizer loses characters.
    """
    sentences = [each for example in examples for each in _sentences(example, language)]
    shown = [[word[:_MOST_CHARACTERS] for word in sentence] for sentence in sentences]
    document = _pipeline(language, tagger, parser)(shown)
    for word, form in zip(document.iter_words(), chain.from_iterable(sentences), strict=True):
        word.text = form
    blocks = (f"{sentence:c}\n\n" for sentence in document.sentences)
    (folder / PARSES).write_text("".join(blocks), encoding="utf-8")


def score_parser(
    folder: Path,
    *,
    treebank: Path,
    language: str,
    tagger: Path | None,
    parser: Path | None,
    versions: Sequence[str],
) -> None:
    """Score the parser on a treebank's own words, with predicted tags.

    As in CoNLL 2018, the subtypes of relations are ignored.
    """
    gold = read_conllu(treebank)
    pipeline = _pipeline(language, tagger, parser)
    parsed = pipeline([[node.form for node in sentence.nodes] for sentence in gold])
    pairs = list(zip((n for each in gold for n in each.nodes), parsed.iter_words(), strict=True))
    attached = [(node, word) for node, word in pairs if node.head + 1 == word.head]
    right = {
        "upos": sum(node.upos == word.upos for node, word in pairs),
        "uas": len(attached),
        "las": sum(n.relation.split(":")[0] == w.deprel.split(":")[0] for n, w in attached),
    }
    scores = {name: round(100 * count / len(pairs), 2) for name, count in right.items()}
    write_json(folder / COUNTS, {"parser": {"words": len(pairs), **scores}})


def _load(language: str, **options: Any) -> Any:
    # Imported here because it takes seconds.
    import stanza

    try:
        return stanza.Pipeline(
            STANZA_LANGUAGES[language],
            processors=_PROCESSORS,
            tokenize_pretokenized=True,
            device=str(device()),
            logging_level="ERROR",
            **{"download_method": "reuse_resources"} | options,
        )
    except (OSError, ValueError) as error:
        raise AbsaError(
            f"Stanza's models cannot be loaded: {error}\nDownload them where there is a network, "
            f"with stanza.download('{STANZA_LANGUAGES[language]}'), and set STANZA_RESOURCES_DIR. "
            "Or set `parser: trained` or `parser: supplied`."
        ) from error


def _pipeline(language: str, tagger: Path | None, parser: Path | None) -> Any:
    """Load a pipeline with the trained tagger and parser, or else with Stanza's own."""
    if tagger is None or parser is None:
        return _load(language)
    # Stanza wants a list of resources even when it is given every model by its path.
    with tempfile.TemporaryDirectory() as folder:
        listed: dict[str, Any] = {STANZA_LANGUAGES[language]: {"packages": {"default": {}}}}
        Path(folder, "resources.json").write_text(json.dumps(listed))
        return _load(
            language,
            dir=folder,
            download_method=None,
            tokenize_model_path="none",
            lemma_use_identity=True,
            lemma_model_path="none",
            pos_model_path=str(tagger / WEIGHTS),
            depparse_model_path=str(parser / WEIGHTS),
        )


def _sentences(example: Example, language: str) -> list[list[str]]:
    words = _segmented(example) if language == "zh" else example.words
    sentences: list[list[str]] = [[]]
    for word in filter(None, ("".join(each.split()) for each in words)):
        last = sentences[-1]
        if last and _SENTENCE_END.fullmatch(last[-1]) and not _SENTENCE_END.fullmatch(word):
            sentences.append([])
        elif len(last) == _MOST_WORDS:
            clause_ends = (n for n, each in enumerate(last, start=1) if each in _CLAUSE_ENDS)
            cut = max(clause_ends, default=len(last))
            sentences[-1:] = last[:cut], last[cut:]
        sentences[-1].append(word)
    return sentences


def _segmented(example: Example) -> Iterator[str]:
    """Yield our words, joined where jieba joins them. None of them is ever split."""
    # Its source has escapes that Python warns of.
    with warnings.catch_warnings(action="ignore"):
        import jieba

    jieba.setLogLevel(logging.ERROR)
    gaps = (" " if left[1] < right[0] else "" for left, right in pairwise(example.offsets))
    words = [gap + word for gap, word in zip(("", *gaps), example.words, strict=True)]
    text = "".join(words)
    ours, theirs = (set(accumulate(map(len, each), initial=0)) for each in (words, jieba.cut(text)))
    return (text[start:end] for start, end in pairwise(sorted(ours & theirs)))
