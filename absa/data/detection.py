"""Telling a file's format, by its content where need be."""

import re
from pathlib import Path

from absa.base.errors import AbsaError
from absa.data.corpora import bio, chinese, jakobsen
from absa.data.corpora.quads import ACOS_QUAD
from absa.data.reading import ReadOptions, numbered_lines, read_bytes, read_text
from absa.data.tabular.columns import Columns
from absa.data.tabular.delimited import has_header, separator_for

_BY_SUFFIX = {".xlsx": "xlsx", ".xlsm": "xlsx", ".aio": "aio"}


def detect_format(path: Path, options: ReadOptions) -> str | None:
    suffix = path.suffix.lower()
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if suffix in (".xls", ".ods", ".numbers", ".parquet"):
        raise AbsaError(f"{path}: {suffix} files are not read. Save it as .xlsx or .csv.")
    if ".xml" in path.name.lower()[-9:] or read_bytes(path).lstrip().startswith(b"<?xml"):
        return "semeval"
    content = read_text(path, options.encoding)
    lines = [line.strip() for _, line in numbered_lines(content[:10_000]) if line.strip()][:5]
    first = lines[0] if lines else ""
    if suffix == ".csv":
        return _research_table(content) or "csv"
    if suffix in (".json", ".jsonl", ".ndjson") or first.startswith(('{"', "[{")):
        is_benchmark = re.match(r'\{.*"(sent_token|sent_label)":', first)
        return "benchmark" if is_benchmark else "json"
    if research := _research_lines(lines or [""], suffix):
        return research
    if suffix in (".tsv", ".tab") or has_header(content, Columns(options.columns)):
        return _research_table(content) or "csv"
    if suffix not in (".txt", ".text", ""):
        return None
    if lines and all("\t" in line for line in lines):
        raise AbsaError(
            f"{path} has tabs in its lines, but no header that names the text. Add one, "
            "or give --format text to read each whole line as a text."
        )
    return "text"


def _research_table(content: str) -> str | None:
    columns = {"jakobsen": jakobsen.COLUMNS, "zhijiang": chinese.SPAN_COLUMNS}
    return next((name for name in columns if separator_for(content, columns[name])), None)


def _research_lines(lines: list[str], suffix: str) -> str | None:
    """These come as .txt, .tsv, .gold and worse. A stray first line does not make plain text."""
    last_cells = [line.rpartition("\t")[2] for line in lines if "\t" in line]
    signs = {
        "aste": any("####[([" in line for line in lines),
        "asqp": any("####[" in line for line in lines),
        "acos": any(map(ACOS_QUAD.fullmatch, last_cells)),
        "aio": all(line.split()[1:] in (["I"], ["O"]) for line in lines),
        "bio": any(bio.TAGS.issuperset(cell.split()) and " " in cell for cell in last_cells),
        "sst-trees": any(re.match(r"\([0-4] \([0-4] ", line) for line in lines),
        # Only under its own names: in a .txt file, a leading number may be part of the text.
        "sst2": suffix in (".train", ".dev", ".test") and all(x[:2] in ("0 ", "1 ") for x in lines),
    }
    return next((name for name, holds in signs.items() if holds), None)
