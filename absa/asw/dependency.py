"""The `dependency` extractor applies rules to parses, which are supplied or come from Stanza."""

from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from absa.asw.interface import ROWS, ExtractionPlan, ExtractionTask
from absa.asw.parser_training import train_stanza
from absa.asw.parses import Parses
from absa.asw.parsing import PARSES, parse_texts, score_parser
from absa.base.errors import AbsaError
from absa.data.corpora.conllu import read_conllu, write_conllu
from absa.data.words import text_key
from absa.jobs.job import Job
from absa.jobs.shards import sharded
from absa.records import Example, Extraction
from absa.settings.asw import DependencySettings

# The extra `rules`.
_PARSERS = ("stanza", "jieba")


def prepare(
    name: str,
    settings: DependencySettings,
    folder: Path,
    locate: Callable[[str], Path],
    held_out: Iterable[Example],
) -> dict[str, Any]:
    """Write the extractor's treebanks and return their counts. No held-out sentence is learnt."""
    given, test = (
        [sentence for file in files for sentence in read_conllu(locate(file))]
        for files in (settings.conllu, settings.test_conllu)
    )
    parts = {"test": test, "supplied": given}
    counts: dict[str, Any] = {}
    if settings.parser == "trained":
        reserved = {text_key(e.text) for e in held_out} | {text_key(s.text) for s in test}
        train = [sentence for sentence in given if text_key(sentence.text) not in reserved]
        if len(train) < 2:
            raise AbsaError(f"asw.extractors.{name}: its treebanks leave nothing to learn from.")
        parts = {"test": test, "train": train}
        counts["train"] = {"also_in_evaluation": len(given) - len(train)}
    for part, sentences in parts.items():
        if sentences:
            write_conllu(folder / f"{part}.conllu", sentences)
            counts.setdefault(part, {})["sentences"] = len(sentences)
    return counts


def plan(settings: DependencySettings, task: ExtractionTask) -> ExtractionPlan:
    """Plan the jobs that parse. The rules run after them, so changing one parses nothing again."""
    shared: dict[str, Any] = {"language": task.language, "versions": parser_versions(task.name)}
    if settings.parser == "supplied":
        return ExtractionPlan([], lambda: _extractions([task.folder / "supplied.conllu"], task), {})
    rounds = []
    models: dict[str, Path | None] = {"tagger": None, "parser": None}
    if settings.parser == "trained":
        inputs = shared | {"treebank": task.folder / "train.conllu", "recipe": settings.training}
        jobs = {p: Job(f"{task.name}, {p}", train_stanza, inputs | {"part": p}) for p in models}
        rounds.append([*jobs.values()])
        models = {part: job.expected_result() for part, job in jobs.items()}
    texts = [*{example.words: example for example in task.examples}.values()]
    parsing = sharded(
        f"{task.name}, parsing", parse_texts, shared | models, texts, lambda example: ROWS
    )
    rounds.append([*parsing])
    if settings.test_conllu:
        inputs = shared | models | {"treebank": task.folder / "test.conllu"}
        rounds[-1].append(Job(f"{task.name}, scoring", score_parser, inputs))
    return ExtractionPlan(
        rounds, lambda: _extractions([j.entry.result / PARSES for j in parsing], task), {}
    )


def _extractions(files: Iterable[Path], task: ExtractionTask) -> Iterator[Extraction]:
    parses = Parses(sentence for file in files for sentence in read_conllu(file))
    return (parses.extract(example, task.language) for example in task.examples)


def parser_versions(name: str) -> list[str]:
    """Return the versions of the packages that can change a parse, which must be installed."""
    try:
        return [*map(version, _PARSERS)]
    except PackageNotFoundError as error:
        raise AbsaError(
            f"asw.extractors.{name} uses the dependency rules, which need {error.name}. "
            'Install the extra `rules`: pip install ".[rules]", in a checkout of absa-rationales.'
        ) from error
