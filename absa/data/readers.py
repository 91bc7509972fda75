"""Choose a reader for a file, run it, and join its examples with files of rationales."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from absa.base.errors import AbsaError, suggest
from absa.data.annotations import doccano_prodigy, label_studio
from absa.data.checks import name_a_few
from absa.data.corpora import benchmark, eraser, plain, quads, semeval, sst, targets, zhijiang
from absa.data.labels import label_key, renaming
from absa.data.reading import OPTIONAL, Preview, Reader, Reading, ReadOptions
from absa.data.tabular import delimited, documents, frames, workbook
from absa.records import Example

# The first that recognises a file reads it, so each stands before the more general ones.
READERS: dict[str, Reader] = {
    "eraser": eraser.READER,
    "folders": plain.FOLDERS,
    "xlsx": workbook.READER,
    "parquet": frames.PARQUET,
    "semeval": semeval.XML,
    "benchmark": benchmark.READER,
    "arts": targets.ARTS,
    "label-studio": label_studio.READER,
    "prodigy": doccano_prodigy.PRODIGY,
    "doccano": doccano_prodigy.DOCCANO,
    "json": documents.READER,
    "aste": quads.ASTE,
    "asqp": quads.ASQP,
    "acos": quads.ACOS,
    "aio": semeval.AIO,
    "bio": targets.BIO,
    "sst-trees": sst.TREES,
    "sst-phrases": sst.PHRASES,
    "sst2": sst.SENTENCES,
    "three-line": targets.THREE_LINE,
    "fasttext": plain.FASTTEXT,
    "chnsenticorp": plain.CHNSENTICORP,
    "jakobsen": sst.JAKOBSEN,
    "zhijiang": zhijiang.READER,
    "csv": delimited.READER,
    "text": plain.TEXT,
}
_DEFAULTS = ReadOptions()
_FLAGS = {"encoding": "--encoding", "sheet": "--sheet", "columns": "--column"}


def format_of(path: Path, options: ReadOptions) -> str:
    """Return the format that the options name, or else the first that recognises the file."""
    if options.format:
        if options.format not in READERS:
            hint = suggest(options.format, READERS)
            raise AbsaError(f"unknown format '{options.format}' for {path}. {hint}")
        return options.format
    file = Preview(path, options)
    if file.suffix in (".xls", ".ods", ".numbers"):
        raise AbsaError(f"{path}: {file.suffix} files are not read. Save it as .xlsx or .csv.")
    for name, reader in READERS.items():
        if reader.recognises(file):
            return name
    raise AbsaError(
        f"{path}: the format is not recognised. Name it with --format "
        f"(`format` in Python and params.yaml): {', '.join(sorted(READERS))}."
    )


def options_for_each(paths: Sequence[Path], options: ReadOptions) -> list[ReadOptions]:
    """Give each file the options that it can use, and refuse an option that none uses."""
    formats = [format_of(path, options) for path in paths]
    _check_used(options, paths, formats)
    return [_usable(options, name) for name in formats]


def read_file(path: Path, options: ReadOptions, rationales: Sequence[Path] = ()) -> Reading:
    """Read a file. Among files of phrases, an earlier format wins where two cover an opinion."""
    name = format_of(path, options)
    formats = [format_of(each, replace(options, format=None)) for each in rationales]
    _check_used(options, [path, *rationales], [name, *formats])
    reading = _read(path, name, options)
    for kind, group in groupby(zip(formats, rationales, strict=True), key=lambda pair: pair[0]):
        paths = [each for _, each in group]
        joined = Reading(str(paths[0]), options)
        _join(reading.examples, kind, paths, joined)
        joined.finish()
        reading.examples = joined.examples
        reading.tags |= joined.tags
        reading.counts.update({f"{kind}_{key}": count for key, count in joined.counts.items()})
        for note in joined.warnings:
            reading.warn(f"in {name_a_few(each.name for each in paths)}, {note}")
    _sum_up(reading)
    return reading


def read_frame(frame: Any, options: ReadOptions) -> Reading:
    """Read a pandas frame or a Hugging Face dataset."""
    name = frames.name_of(frame)
    for option in ("format", "encoding", "sheet"):
        if getattr(options, option) is not None:
            raise AbsaError(f"`{option}` is for files, and has no use for {name}. Remove it.")
    reading = Reading(name, options)
    frames.read(frame, reading)
    _finish(reading)
    _sum_up(reading)
    return reading


def _check_used(options: ReadOptions, paths: Sequence[Path], formats: Sequence[str]) -> None:
    for option in OPTIONAL:
        used = any(option in READERS[name].options for name in formats)
        if not used and getattr(options, option) != getattr(_DEFAULTS, option):
            flag = f"`{option}`"
            if option in _FLAGS:
                flag = f"{_FLAGS[option]} ({flag} in Python and params.yaml)"
            raise AbsaError(
                f"{paths[0]} is read as {formats[0]}, which has no use for {flag}. Remove it, "
                "or name another format."
            )


def _usable(options: ReadOptions, name: str) -> ReadOptions:
    unused = set(OPTIONAL).difference(READERS[name].options)
    return replace(options, **{option: getattr(_DEFAULTS, option) for option in unused})


def _read(path: Path, format: str, options: ReadOptions) -> Reading:
    reading = Reading(str(path), _usable(options, format))
    READERS[format].read(path, reading)
    _finish(reading, f" when read as {format}")
    return reading


def _finish(reading: Reading, how: str = "") -> None:
    reading.finish()
    if not reading.examples:
        problem = f"{reading.name} holds no examples{how}"
        raise AbsaError("; ".join([problem, *reading.warnings]) + ".")
    _apply_options(reading)


def _apply_options(reading: Reading) -> None:
    """Give the examples the user's names for their labels, and the default domain."""
    renamed = renaming(reading.options.label_map.items())
    keys = {label: label_key(label or "") for label in {e.label for e in reading.examples}}
    reading.tags.update(keys.values())
    new = {label: renamed.get(key, key) or None for label, key in keys.items()}
    reading.examples = [
        replace(e, label=new[e.label], domain=e.domain or reading.options.domain)
        for e in reading.examples
    ]


def _sum_up(reading: Reading) -> None:
    if unused := [old for old in reading.options.label_map if label_key(old) not in reading.tags]:
        found = name_a_few(sorted(filter(None, reading.tags))) or "none"
        reading.warn(
            f"the label map renames {name_a_few(unused)}, but the labels found are: {found}"
        )
    _count_opinions(reading.examples, reading)
    reading.counts = Counter({kind: count for kind, count in reading.counts.items() if count})


def _count_opinions(examples: Sequence[Example], reading: Reading) -> None:
    reading.counts["opinions"] = len(examples)
    reading.counts["opinions_with_rationale"] = sum(1 for e in examples if e.rationales)


def _join(opinions: list[Example], format: str, paths: list[Path], joined: Reading) -> None:
    """Put the opinions into `joined`, with the rationales that files of one format give them."""
    if annotate := READERS[format].annotate:
        if len(paths) > 1 or any(opinion.label for opinion in opinions):
            raise AbsaError(f"{paths[-1]} gives labels, but these texts have labels already.")
        annotate(opinions, paths[0], joined)
        _apply_options(joined)
        return
    readings = [_read(path, format, joined.options) for path in paths]
    marked = [example for reading in readings for example in reading.examples]
    if format == "aio":
        semeval.attach_blocks(opinions, marked, joined)
        return
    quads.attach_phrases(opinions, marked, joined)
    if joined.counts["quadruples_unaligned"] == len(marked):
        raise AbsaError(
            f"{paths[0]} matches none of the opinions. Check that it is for this domain and split."
        )
    for reading in readings:
        joined.counts.update(reading.counts)
        joined.warnings += reading.warnings
    _count_opinions(marked, joined)
