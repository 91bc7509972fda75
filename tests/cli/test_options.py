"""Signatures, docstrings, flags and params.yaml agree with the declared options."""

import inspect
import re
from typing import Literal, get_args, get_origin

import pytest

import absa
from absa.api.options import AuditOptions, ExplainOptions, MethodOptions, ShortcutOptions
from absa.cli.flags import add_options, given_options
from absa.cli.main import Parser, build_parser
from absa.models.loading.options import LoadOptions
from absa.saliency.regression.budget import Budget
from absa.settings.models import TrainedSettings
from absa.settings.section import Count, Section, Seeds, option, validated

DECLARED = {
    "load": LoadOptions,
    "explain": ExplainOptions,
    "evaluate": MethodOptions,
    "audit": AuditOptions,
    "shortcuts": ShortcutOptions,
}
# These keywords carry data or code, and the functions check them themselves.
INPUTS = {
    "name", "aspect", "domain", "for_label", "method", "scores", "measures", "train", "asw_train",
    "against", "allow", "recheck", "options", "progress", "callback",
}  # fmt: skip
every_function = pytest.mark.parametrize(("name", "declared"), DECLARED.items())


def keyword_defaults(name):
    parameters = inspect.signature(getattr(absa, name)).parameters.values()
    return {each.name: each.default for each in parameters if each.kind == each.KEYWORD_ONLY}


@every_function
def test_a_signature_has_the_declared_options_with_their_defaults(name, declared):
    defaults = keyword_defaults(name)
    assert defaults.keys() - INPUTS == declared.model_fields.keys() - INPUTS
    assert declared(**{key: defaults[key] for key in declared.model_fields}) == declared()


@every_function
def test_a_docstring_has_the_declared_defaults_and_choices(name, declared):
    text = inspect.getdoc(getattr(absa, name))
    for key, field in declared.model_fields.items():
        [(names, kind)] = re.findall(rf"^((?:\w+, )*{key}(?:, \w+)*) : (.*)", text, re.MULTILINE)
        if isinstance(field.default, int | float):
            assert kind.endswith(f"default={field.default}"), key
        # Several on one line refer to another function.
        for member in get_args(field.annotation) if names == key else ():
            if get_origin(member) is Literal:
                assert set(re.findall(r'"(.+?)"', kind)) == set(get_args(member)), key


def test_a_study_takes_the_same_options():
    for key, field in Budget.model_fields.items():
        for declared in (MethodOptions, ShortcutOptions):
            if key in declared.model_fields:
                assert repr(declared.model_fields[key].annotation) == repr(field.annotation)
    not_in_a_study = {"revision", "mask_token", "trust_remote_code"}
    keys = TrainedSettings.model_fields.keys() - {"kind", "model"}
    assert keys == LoadOptions.model_fields.keys() - not_in_a_study


@pytest.mark.parametrize("name", ["explain", "evaluate", "audit", "shortcuts"])
def test_a_command_has_a_flag_for_each_keyword_of_its_function(name):
    keywords = keyword_defaults(name).keys() - {"options", "progress", "callback"}
    if name != "shortcuts":
        keywords |= LoadOptions.model_fields.keys() - {"mask_token"}
    assert keywords <= vars(build_parser([name]).parse_args([name, "a.csv"])).keys()


class EveryKind(Section):
    size: Count = option(3, "in % of all", "N")
    side: Literal["left", "right"] | None = option(None, "which one")
    seeds: Seeds | None = option(None, "several")
    names: tuple[str, ...] | None = option(None, "in order")
    ends: tuple[float, float] | None = option(None, "two", "LOW HIGH")
    loud: bool = option(False, "off unless given")
    cased: bool | None = option(None, "on, off or unsaid")
    unlisted: int = 0


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("", {}),
        ("--size 2 --side left", {"size": 2, "side": "left"}),
        ("--seeds 0,1 --seeds 2", {"seeds": [0, 1, 2]}),
        ("--names a,b --ends -1 1", {"names": ["a", "b"], "ends": [-1.0, 1.0]}),
        ("--loud --no-cased", {"loud": True, "cased": False}),
    ],
)
def test_a_flag_is_parsed_as_its_type_says(flags, keywords):
    add_options(parser := Parser(), EveryKind)
    assert given_options(parser.parse_args(flags.split()), EveryKind) == keywords


def test_the_help_and_the_check_come_from_the_declaration():
    add_options(parser := Parser(), EveryKind)
    assert re.search(r"--size N +in % of all \(default: 3\)", parser.format_help())
    assert "unlisted" not in parser.format_help()
    with pytest.raises(absa.AbsaError, match=r"size: .* 1, not 0"):
        validated(EveryKind, given_options(parser.parse_args(["--size", "0"]), EveryKind))
