"""`absa rebalance` calls `absa.rebalance` on a file, and writes the rows to another."""

import io
import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

import pandas as pd

import absa
from absa.base.errors import AbsaError
from absa.base.storage import replacing
from absa.base.terminal import one_line, say, show
from absa.cli.flags import pair
from absa.cli.outputs import check_outputs
from absa.data.files import read_bytes, read_text, unpacked_name
from absa.data.readers import read_file
from absa.data.reading import Reading, ReadOptions
from absa.data.tabular.columns import SYNONYMS
from absa.data.tabular.delimited import separator_for, table_with
from absa.data.tabular.documents import json_objects

_KINDS = (".csv", ".tsv", ".jsonl", ".parquet")


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(example="absa rebalance train.csv --audit audit.json --out balanced.csv")
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help=f"the training rows, as {', '.join(_KINDS)}")
    add("--audit", type=Path, required=True, metavar="FILE", help="what `absa audit --save` wrote")
    add("--out", type=Path, required=True, metavar="FILE", help="a file of the same kind to write")
    add(
        "--column",
        type=pair,
        action="append",
        default=[],
        metavar="FIELD=NAME",
        help="the column of a field, such as text or label; can be repeated",
    )
    add("--encoding", help="such as cp1252 or gbk (default: Unicode)")
    add("--seed", type=int, default=0, metavar="N", help="for which rows change (default: 0)")


def run(arguments: Namespace) -> None:
    path, out, columns = arguments.file, arguments.out, dict(arguments.column)
    kind = unpacked_name(path).suffix.lower()
    if kind not in _KINDS:
        raise AbsaError(f"{path}: the training rows must be one of {', '.join(_KINDS)}.")
    if out.suffix.lower() != kind:
        raise AbsaError(f"{out} must end in {kind}, as {path} does.")
    check_outputs([path, arguments.audit], [out])
    table, separator = _read(path, kind, ReadOptions(encoding=arguments.encoding, columns=columns))
    changed = absa.rebalance(table, arguments.audit, columns=columns, seed=arguments.seed)
    notes = changed.attrs.pop("notes")
    with replacing(out) as draft:
        _write(changed, draft, kind, separator)
    show("\n".join(map(one_line, notes)))
    say(f"Wrote {out}, in which the column 'rebalanced' says what was done to each row.")


def _read(path: Path, kind: str, options: ReadOptions) -> tuple[pd.DataFrame, str]:
    """Return every row and cell of a file as it is, with the separator if it has one."""
    # Its errors name the row that is broken.
    examples = read_file(path, options).examples
    if kind == ".parquet":
        return pd.read_parquet(io.BytesIO(read_bytes(path))), ""
    reading = Reading(str(path), options)
    if kind == ".jsonl":
        return pd.DataFrame([row.fields for row in json_objects(path, reading)], dtype=object), ""
    content = read_text(path, options.encoding)
    for name in filter(None, [options.columns.get("text"), "text", *SYNONYMS["text"]]):
        if separator := separator_for(content, [name]):
            header, rows = table_with(path, [name], reading)
            if reading.bad_rows or len(rows) < len(examples):
                raise AbsaError(
                    f"{path}: a text's quotation marks would join its row to the next. Save the "
                    "file with its cells quoted, as a spreadsheet or pandas does."
                )
            reading.finish()
            for warning in reading.warnings:
                say(f"{path}: {warning}.")
            return pd.DataFrame([cells for _, cells in rows], columns=list(header)), separator
    raise AbsaError(f"{path} has no header. Add a first line with the names of its columns.")


def _write(table: pd.DataFrame, path: Path, kind: str, separator: str) -> None:
    if kind == ".parquet":
        table.to_parquet(path)
    elif kind == ".jsonl":
        # NaN is what a row has for a key that it lacked, and is not equal to itself.
        rows = ({k: v for k, v in row.items() if v == v} for row in table.to_dict("records"))
        lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        path.write_text("".join(lines), encoding="utf-8")
    else:
        table.to_csv(path, sep=separator, index=False)
