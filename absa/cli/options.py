"""The flags that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from absa.base.errors import AbsaError
from absa.base.progress import say
from absa.settings.names import BASE_METHODS

if TYPE_CHECKING:
    from absa.audit.model import Model
    from absa.data.reading import Reading, ReadOptions

METHOD_HELP = f"{', '.join(BASE_METHODS)}; add +asw to aggregate over aspect-sentiment words"


def listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")]


def _pair(text: str) -> tuple[str, str]:
    left, equals, right = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"'{text}' needs an = sign")
    return left.strip(), right.strip()


def _pairs(text: str) -> list[tuple[str, str]]:
    return [_pair(part) for part in listed(text)]


def add_reading(parser: ArgumentParser, *, rationales: bool = True) -> None:
    add = parser.add_argument_group("reading a file").add_argument
    add("--format", help="csv, xlsx, json, text or a research format (default: detected)")
    add("--encoding", help="such as cp1252 or gbk (default: Unicode)")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add(
        "--column",
        type=_pair,
        action="append",
        default=[],
        metavar="FIELD=NAME",
        help="the column of the text, label, aspect, target, rationale, domain or id; "
        "no name leaves it unread; can be repeated",
    )
    add(
        "--label-map",
        type=_pairs,
        action="extend",
        default=[],
        metavar="OLD=NEW,...",
        help="rename the file's labels, as in 0=negative,1=positive",
    )
    add("--domain", help="the domain of the examples that name none")
    if rationales:
        add(
            "--rationales",
            type=Path,
            action="append",
            default=[],
            metavar="FILE",
            help="a research file to take human rationales from, such as .aio; can be repeated",
        )


def read_options(arguments: Namespace) -> "ReadOptions":
    from absa.data.reading import ReadOptions

    return ReadOptions(
        format=arguments.format,
        encoding=arguments.encoding,
        sheet=arguments.sheet,
        columns=dict(arguments.column),
        label_map=dict(arguments.label_map),
        domain=arguments.domain,
    )


def read(path: Path, arguments: Namespace) -> "Reading":
    from absa.data.formats import read_file

    reading = read_file(path, read_options(arguments), arguments.rationales)
    for note in reading.notes:
        say(f"{path}: {note}.")
    counts = (f"{name.replace('_', ' ')}: {n}" for name, n in sorted(reading.counts.items()))
    say(f"{path}: {'; '.join(counts)}")
    return reading


def add_explaining(parser: ArgumentParser) -> None:
    parser.add_argument("--aspect", help="what the sentiment is about, for texts that name nothing")
    parser.add_argument("--html", type=Path, metavar="FILE", help="write a report")
    add = parser.add_argument_group("the model").add_argument
    add(
        "--model",
        default=".",
        help="a name on huggingface.co, a folder, or a study (default: the study here)",
    )
    add("--labels", type=listed, metavar="A,B,...", help="names for its outputs, in their order")
    add("--question", metavar="TEMPLATE", help="such as 'How is {aspect}?'; '' sends no aspect")
    add("--question-first", action="store_const", const=True, help="put it before the text")
    add("--trust-remote-code", action="store_true", help="let the model run code of its own")
    add = parser.add_argument_group("the methods").add_argument
    add("--queries", type=int, metavar="N", help="a text, for lime and kernel-shap (default: 512)")
    add("--precision", type=float, metavar="E", help="query until this relative error, as 0.05")
    add("--seed", type=int, default=0, metavar="N", help="(default: 0)")
    add("--removal", choices=["mask", "delete"], help="how a word is hidden (default: mask)")
    add("--asw-train", type=Path, metavar="FILE", help="targets and rationales for +asw to learn")
    add(
        "--asw-groups",
        choices=["aspect", "all"],
        default="aspect",
        help="raise only the groups about the text's aspect (the default), or all",
    )
    add(
        "--asw-order",
        choices=["aspect-first", "opinion-first"],
        default="aspect-first",
        help="which words of a group rank higher (default: aspect-first)",
    )


def check_outputs(source: Path | None, *outputs: Path | None) -> None:
    """Before the work, which a mistyped folder would otherwise lose."""
    for path in filter(None, outputs):
        if path.is_dir() or not path.parent.is_dir():
            raise AbsaError(f"{path} cannot be written. Give a file in a folder that exists.")
        if source is not None and path.exists() and source.exists() and path.samefile(source):
            raise AbsaError(f"{path} is the input. Write the results to another file.")


def load_model(arguments: Namespace) -> "Model":
    from absa.api import load

    return load(
        arguments.model,
        labels=arguments.labels,
        question=arguments.question,
        question_first=arguments.question_first,
        trust_remote_code=arguments.trust_remote_code,
    )


def explaining_keywords(arguments: Namespace, methods: list[str], *own: str) -> dict[str, Any]:
    """Checked here too, because loading the model takes seconds."""
    from absa import api
    from absa.settings.audit import AuditSettings
    from absa.settings.loading import validated

    names = ("queries", "precision", "seed", "length", "removal", "asw_groups", "asw_order", *own)
    settings = {name: getattr(arguments, name) for name in names}
    validated(AuditSettings, {"methods": methods, **settings})
    return settings | {
        "method": methods,
        "aspect": arguments.aspect,
        "domain": arguments.domain,
        "asw_train": arguments.asw_train and api.read(arguments.asw_train),
    }
