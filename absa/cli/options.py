"""The flags that several commands share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from absa.base.errors import AbsaError
from absa.cli.model_flags import add_model
from absa.settings.names import BASE_METHODS

if TYPE_CHECKING:
    pass

METHOD_HELP = f"{', '.join(BASE_METHODS)}; add +asw to aggregate over aspect-sentiment words"


def add_explaining(parser: ArgumentParser) -> None:
    parser.add_argument("--aspect", help="what the sentiment is about, for texts that name nothing")
    parser.add_argument("--html", type=Path, metavar="FILE", help="write a report")
    add_model(parser)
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


def explaining_keywords(arguments: Namespace, methods: list[str], *own: str) -> dict[str, Any]:
    """Checked here too, because loading the model takes seconds."""
    import absa
    from absa.settings.audit import AuditSettings
    from absa.settings.loading import validated

    names = ("queries", "precision", "seed", "length", "removal", "asw_groups", "asw_order", *own)
    settings = {name: getattr(arguments, name) for name in names}
    validated(AuditSettings, {"methods": methods, **settings})
    return settings | {
        "method": methods,
        "aspect": arguments.aspect,
        "domain": arguments.domain,
        "asw_train": arguments.asw_train and absa.read(arguments.asw_train),
    }
