"""Choosing the reader for a file, and joining it with files of rationales."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from absa.base.errors import AbsaError, suggest
from absa.data.aio import attach_aio, read_aio
from absa.data.align import attach_phrases
from absa.data.quads import ACOS_QUAD, read_acos, read_asqp
from absa.data.reading import Reading, ReadOptions, read_bytes, read_text
from absa.data.semeval import read_semeval
from absa.data.table import read_csv
from absa.records import Example

READERS: dict[str, Callable[[Path, ReadOptions], Reading]] = {
    "semeval": read_semeval,
    "aio": read_aio,
    "asqp": read_asqp,
    "acos": read_acos,
    "csv": read_csv,
}


def detect_format(path: Path, encoding: str | None) -> str:
    """By content where possible: the research formats come as .txt, .tsv and .gold."""
    suffixes = [suffix.lower() for suffix in path.suffixes]
    if suffixes[-1:] in ([".aio"], [".csv"]):
        return suffixes[-1][1:]
    if ".xml" in suffixes[-2:] or read_bytes(path).lstrip().startswith(b"<?xml"):
        return "semeval"
    first_line = read_text(path, encoding).lstrip().partition("\n")[0].strip()
    if "####[" in first_line:
        return "asqp"
    if ACOS_QUAD.fullmatch(first_line.rpartition("\t")[2]):
        return "acos"
    if first_line.split()[1:] in (["I"], ["O"]):
        return "aio"
    if suffixes[-1:] == [".tsv"]:
        return "csv"
    raise AbsaError(
        f"{path}: the format is not recognised. Name it with --format (`format` in params.yaml): "
        f"{', '.join(READERS)}."
    )


def read_file(path: Path, options: ReadOptions, rationales: Sequence[Path] = ()) -> Reading:
    """Read a file. Among files of phrases, an earlier format wins where two cover an opinion."""
    name = options.format or detect_format(path, options.encoding)
    if name not in READERS:
        raise AbsaError(f"unknown format '{name}'. {suggest(name, READERS)}")
    reading = READERS[name](path, options)
    if not reading.examples:
        raise AbsaError(f"{path} holds no examples when read as {name}.")
    for kind, paths in groupby(rationales, key=lambda each: detect_format(each, options.encoding)):
        joined = _join(reading.examples, kind, list(paths), replace(options, format=kind))
        reading.examples = joined.examples
        reading.counts.update({f"{kind}_{key}": count for key, count in joined.counts.items()})
    reading.counts["opinions"] = len(reading.examples)
    reading.counts["opinions_with_rationale"] = sum(bool(e.rationales) for e in reading.examples)
    reading.counts = +reading.counts
    return reading


def _join(opinions: list[Example], kind: str, paths: list[Path], options: ReadOptions) -> Reading:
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
