"""The jobs that run Stanza: its pretrained pipeline, or a tagger and a parser trained here."""

import json
import logging
import tempfile
import warnings
from collections.abc import Sequence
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
_SENTENCE_ENDS = set(".!?…。！？；")


def parse_texts(
    folder: Path,
    *,
    examples: Sequence[Example],
    language: str,
    tagger: Path | None,
    parser: Path | None,
    versions: Sequence[str],
) -> None:
    """`versions` only tell jobs apart. Without a trained tagger and parser, Stanza's are used."""
    if tagger is None or parser is None:
        documents = _pipeline(language).bulk_process([_as_written(e) for e in examples])
    else:
        sentences = [each for example in examples for each in _sentences(example, language)]
        documents = [_trained_pipeline(language, tagger, parser)(sentences)]
    blocks = (f"{sentence:c}\n\n" for document in documents for sentence in document.sentences)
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
    """On the treebank's own words, with predicted tags, and without subtypes, as in CoNLL 2018."""
    gold = read_conllu(treebank)
    if tagger is None or parser is None:
        pipeline = _pipeline(language, tokenize_pretokenized=True)
    else:
        pipeline = _trained_pipeline(language, tagger, parser)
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


def _pipeline(language: str, **options: Any) -> Any:
    # Only now: it takes seconds to import.
    import stanza

    try:
        return stanza.Pipeline(
            STANZA_LANGUAGES[language],
            processors=_PROCESSORS,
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


def _trained_pipeline(language: str, tagger: Path, parser: Path) -> Any:
    """Stanza wants a list of resources even when it is given every model by its path."""
    with tempfile.TemporaryDirectory() as folder:
        listed: dict[str, Any] = {STANZA_LANGUAGES[language]: {"packages": {"default": {}}}}
        Path(folder, "resources.json").write_text(json.dumps(listed))
        return _pipeline(
            language,
            dir=folder,
            download_method=None,
            tokenize_pretokenized=True,
            tokenize_model_path="none",
            lemma_use_identity=True,
            lemma_model_path="none",
            pos_model_path=str(tagger / WEIGHTS),
            depparse_model_path=str(parser / WEIGHTS),
        )


def _as_written(example: Example) -> str:
    """A file may respell a word, and it is the words that parses are matched with."""
    spelt = all(
        example.text[a:b] == w for (a, b), w in zip(example.offsets, example.words, strict=True)
    )
    return example.text if spelt else " ".join(example.words)


def _sentences(example: Example, language: str) -> list[list[str]]:
    words = _segmented(_as_written(example)) if language == "zh" else example.words
    sentences: list[list[str]] = [[]]
    for word in (part for each in words for part in each.split()):
        ends = set(word) <= _SENTENCE_ENDS
        if sentences[-1] and set(sentences[-1][-1]) <= _SENTENCE_ENDS and not ends:
            sentences.append([])
        sentences[-1].append(word)
    return sentences


def _segmented(text: str) -> Sequence[str]:
    # Its source has escapes that Python warns of.
    with warnings.catch_warnings(action="ignore"):
        import jieba

    jieba.setLogLevel(logging.ERROR)
    return list(jieba.cut(text))
