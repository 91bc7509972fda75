"""This job trains Stanza's tagger or its parser on a treebank, with no word vectors."""

import logging
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from absa.base import progress
from absa.data.corpora.conllu import Sentence, read_conllu
from absa.models.accelerator import device
from absa.settings.asw import ParserRecipe

WEIGHTS = "model.pt"
STANZA_LANGUAGES = {"en": "en", "zh": "zh-hans"}
_MOST_DEV_SENTENCES = 300
_WORDS_A_SENTENCE = 16


def train_stanza(
    folder: Path,
    *,
    part: str,
    treebank: Path,
    language: str,
    recipe: ParserRecipe,
    versions: Sequence[str],
) -> None:
    """Train the `part` "tagger" or "parser". A few held-out sentences pick the best step."""
    from stanza.models import parser, tagger

    sentences = read_conllu(treebank)
    stride = max(20, len(sentences) // _MOST_DEV_SENTENCES)
    size = recipe.hidden_size
    options = {
        "lang": STANZA_LANGUAGES[language],
        "shorthand": f"{STANZA_LANGUAGES[language]}_own",
        "save_dir": folder,
        "save_name": WEIGHTS,
        "device": device(),
        "seed": recipe.seed,
        "max_steps": recipe.steps,
        "max_steps_before_stop": recipe.steps,
        "eval_interval": max(recipe.steps // 10, 1),
        "log_step": 1,
        "hidden_dim": size,
        "char_hidden_dim": size,
        "deep_biaff_hidden_dim": size,
        "char_emb_dim": max(size // 4, 1),
        "num_layers": 2,
        "word_cutoff": 2,
        "dropout": 0.33,
        "word_dropout": 0.1,
        "optim": "adam",
        "lr": 3e-3,
        "beta2": 0.95,
        "batch_size": recipe.batch_words,
    }
    flags = ["--no_pretrain", "--no_second_optim"]
    if part == "tagger":
        options["batch_size"] = max(recipe.batch_words // _WORDS_A_SENTENCE, 1)
        flags.append("--fix_eval_interval")
    else:
        flags += ["--no_checkpoint", "--no_xpos", "--no_ufeats"]
    with tempfile.TemporaryDirectory() as scratch, _steps_reported():
        files = {
            "train_file": Path(scratch, "train.conllu"),
            "eval_file": Path(scratch, "dev.conllu"),
        }
        _write_plain(files["eval_file"], sentences[::stride])
        _write_plain(files["train_file"], (s for n, s in enumerate(sentences) if n % stride))
        arguments = [f"--{name}={value}" for name, value in (options | files).items()]
        (tagger if part == "tagger" else parser).main([*arguments, *flags])


def _write_plain(path: Path, sentences: Iterable[Sentence]) -> None:
    """Write a treebank with only what parsing will have: one tag, and each word as its lemma."""
    with path.open("w", encoding="utf-8") as file:
        for sentence in sentences:
            for number, node in enumerate(sentence.nodes, start=1):
                tags = (node.form, node.form, node.upos, node.upos, "_")
                print(number, *tags, node.head + 1, node.relation, "_", "_", sep="\t", file=file)
            print(file=file)


@contextmanager
def _steps_reported() -> Iterator[None]:
    """Turn Stanza's log into progress reports. Its errors are still shown."""

    def show(record: logging.LogRecord) -> bool:
        if step := re.match(r"Finished STEP (\d+)/(\d+)", record.getMessage()):
            progress.report(int(step[1]) / int(step[2]))
        return record.levelno >= logging.ERROR

    logger = logging.getLogger("stanza")
    level = logger.level
    logger.setLevel(logging.INFO)
    for handler in logger.handlers:
        handler.addFilter(show)
    try:
        yield
    finally:
        logger.setLevel(level)
        for handler in logger.handlers:
            handler.removeFilter(show)
