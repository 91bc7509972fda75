"""Choosing the reader for a file, and joining it with files of rationales."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from absa.base.errors import AbsaError, suggest
from absa.data.aio import attach_aio, read_aio
from absa.data.align import attach_phrases
from absa.data.columns import Columns
from absa.data.delimited import has_header, read_csv, read_lines
from absa.data.documents import read_documents
from absa.data.labels import mapped_label
from absa.data.limits import MOST_WORDS, check_length
from absa.data.quads import ACOS_QUAD, read_acos, read_asqp
from absa.data.reading import Reading, ReadOptions, numbered_lines, read_bytes, read_text
from absa.data.semeval import read_semeval
from absa.data.workbook import read_xlsx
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
}
_BY_SUFFIX = {
    ".csv": "csv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
    ".aio": "aio",
}


def detect_format(path: Path, options: ReadOptions) -> str:
    """By content where need be: the research formats come as .txt, .tsv and .gold."""
    suffix = path.suffix.lower()
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if suffix in (".xls", ".ods", ".numbers", ".parquet"):
        raise AbsaError(f"{path}: {suffix} files are not read. Save it as .xlsx or .csv.")
    if ".xml" in path.name.lower()[-9:] or read_bytes(path).lstrip().startswith(b"<?xml"):
        return "semeval"
    content = read_text(path, options.encoding)
    lines = [line.strip() for _, line in numbered_lines(content[:10_000]) if line.strip()][:5] or [
        ""
    ]
    if "####[" in lines[0]:
        return "asqp"
    if ACOS_QUAD.fullmatch(lines[0].rpartition("\t")[2]):
        return "acos"
    if all(line.split()[1:] in (["I"], ["O"]) for line in lines):
        return "aio"
    if lines[0].startswith(('{"', "[{")):
        return "json"
    if suffix in (".tsv", ".tab") or has_header(content, Columns(options.columns)):
        return "csv"
    if suffix in (".txt", ".text", ""):
        if all("\t" in line for line in lines):
            raise AbsaError(
                f"{path} has tabs in its lines, but no header that names the text. Add one, "
                "or give --format text to read each whole line as a text."
            )
        return "text"
    raise AbsaError(
        f"{path}: the format is not recognised. Name it with --format "
        f"(`format` in Python and params.yaml): {', '.join(READERS)}."
    )


def read_file(path: Path, options: ReadOptions, rationales: Sequence[Path] = ()) -> Reading:
    """Read a file. Among files of phrases, an earlier format wins where two cover an opinion."""
    name = options.format or detect_format(path, options)
    if name not in READERS:
        raise AbsaError(f"unknown format '{name}'. {suggest(name, READERS)}")
    reading = READERS[name](path, options)
    if not reading.examples:
        raise AbsaError(f"{path} holds no examples when read as {name}.")
    for example in reading.examples:
        check_length(len(example.words), MOST_WORDS, "words", f"{path}, {example.id}")
    reading.examples = [
        replace(example, label=mapped_label(example.label, options.label_map))
        for example in reading.examples
    ]
    for kind, paths in groupby(rationales, key=lambda each: detect_format(each, options)):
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
