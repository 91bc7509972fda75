"""Choosing the reader for a file, and joining it with files of rationales."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from absa.base.errors import AbsaError, suggest
from absa.data.corpora.aio import attach_aio, read_aio
from absa.data.corpora.alignment import attach_phrases
from absa.data.corpora.benchmark import attach_gold, read_benchmark
from absa.data.corpora.bio import read_bio
from absa.data.corpora.chinese import attach_spans, read_chnsenticorp, read_zhijiang
from absa.data.corpora.jakobsen import read_jakobsen
from absa.data.corpora.quads import read_acos, read_asqp, read_aste
from absa.data.corpora.semeval import read_semeval
from absa.data.corpora.sst import read_sst2, read_trees
from absa.data.detection import detect_format
from absa.data.labels import mapped_label
from absa.data.limits import MOST_WORDS, check_length
from absa.data.reading import Reading, ReadOptions
from absa.data.tabular.delimited import read_csv, read_lines
from absa.data.tabular.documents import read_documents
from absa.data.tabular.workbook import read_xlsx
from absa.records import Example

READERS: dict[str, Callable[[Path, ReadOptions], Reading]] = {
    "csv": read_csv,
    "xlsx": read_xlsx,
    "json": read_documents,
    "text": read_lines,
    "semeval": read_semeval,
    "aio": read_aio,
    "asqp": read_asqp,
    "acos": read_acos,
    "aste": read_aste,
    "bio": read_bio,
    "benchmark": read_benchmark,
    "chnsenticorp": read_chnsenticorp,
    "jakobsen": read_jakobsen,
    "sst2": read_sst2,
    "sst-trees": read_trees,
    "zhijiang": read_zhijiang,
}
# Files that only say more about the examples of another.
_COMPANIONS = {"benchmark": attach_gold, "zhijiang": attach_spans}


def _format_of(path: Path, options: ReadOptions) -> str:
    found = detect_format(path, options)
    if found is None:
        raise AbsaError(
            f"{path}: the format is not recognised. Name it with --format "
            f"(`format` in Python and params.yaml): {', '.join(READERS)}."
        )
    return found


def read_file(path: Path, options: ReadOptions, rationales: Sequence[Path] = ()) -> Reading:
    """Read a file. Among files of phrases, an earlier format wins where two cover an opinion."""
    name = options.format or _format_of(path, options)
    if name not in READERS:
        raise AbsaError(f"unknown format '{name}'. {suggest(name, READERS)}")
    reading = READERS[name](path, options)
    if not reading.examples:
        raise AbsaError(f"{path} holds no examples when read as {name}.")
    for example in reading.examples:
        check_length(len(example.words), MOST_WORDS, "words", f"{path}, {example.id}")
    reading.examples = _relabelled(reading.examples, options)
    for kind, paths in groupby(rationales, key=lambda each: _format_of(each, options)):
        joined = _join(reading.examples, kind, list(paths), replace(options, format=kind))
        reading.examples = joined.examples
        reading.counts.update({f"{kind}_{key}": count for key, count in joined.counts.items()})
    reading.counts["opinions"] = len(reading.examples)
    reading.counts["opinions_with_rationale"] = sum(bool(e.rationales) for e in reading.examples)
    reading.counts = +reading.counts
    return reading


def _relabelled(examples: Sequence[Example], options: ReadOptions) -> list[Example]:
    return [replace(e, label=mapped_label(e.label, options.label_map)) for e in examples]


def _join(opinions: list[Example], kind: str, paths: list[Path], options: ReadOptions) -> Reading:
    if kind in _COMPANIONS:
        if len(paths) > 1 or any(opinion.label for opinion in opinions):
            raise AbsaError(f"{paths[-1]} gives labels, and these texts have theirs already.")
        joined = _COMPANIONS[kind](opinions, paths[0], options)
        return replace(joined, examples=_relabelled(joined.examples, options))
    readings = [read_file(path, options) for path in paths]
    marked = [example for reading in readings for example in reading.examples]
    if kind == "aio":
        return Reading(attach_aio(opinions, marked, paths[0]), Counter(blocks=len(marked)))
    joined = attach_phrases(opinions, marked)
    if joined.counts["quadruples_unaligned"] == len(marked):
        raise AbsaError(
            f"{paths[0]} matches none of the opinions. Check that it is for this domain and split."
        )
    for reading in readings:
        joined.counts.update(reading.counts)
    return joined
