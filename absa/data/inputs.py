"""Turn what a user passes into examples, with their labels in the model's spelling."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

from absa.base.errors import AbsaError
from absa.data.checks import (
    BadRow,
    RowError,
    check_characters,
    name_a_few,
    new_example,
    refuse,
    shortened,
)
from absa.data.labels import label_key
from absa.data.readers import read_frame
from absa.data.reading import Examples, ReadOptions, issue_warnings
from absa.data.tabular import frames
from absa.records import Example

OneOrEach = str | Iterable[str | None] | None
# A text that ends so was probably meant as the name of a file.
FILE_ENDINGS = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".txt", ".parquet")


def as_examples(given: Any, aspect: OneOrEach, domain: OneOrEach) -> Examples:
    """Make examples of a text, an example, a list of either, a frame or a Hugging Face dataset.

    `aspect` and `domain` go to the examples that have none of their own. Each is one string for
    all, or a list with an entry for each text or row.
    """
    if frames.is_frame(given):
        try:
            reading = read_frame(given, ReadOptions())
        except AbsaError as error:
            raise AbsaError(
                f"{error}\nTo name its columns, pass absa.read(table, columns={{...}}) instead."
            ) from error
        issue_warnings(reading, stacklevel=3)
        examples, count = Examples.of(reading, reading.name), len(given)
        # A blank row gives no example, but has its entry in a list.
        places = [reading.rows[example.id] - 1 for example in examples]
    else:
        examples = _from_list(given)
        count, places = len(examples), list(range(len(examples)))
    aspects = _per_example("aspect", aspect, [e.aspect for e in examples], places, count)
    domains = _per_example("domain", domain, [e.domain for e in examples], places, count)
    both = zip(examples, aspects, domains, strict=True)
    return Examples.like(examples, (replace(e, aspect=a, domain=d) for e, a, d in both))


def _from_list(given: Any) -> Examples:
    # Going through a table or a map would explain the names of its columns.
    if isinstance(given, Mapping) or hasattr(given, "columns"):
        raise AbsaError(
            "give a list of texts, a pandas frame, one split of a dataset, or absa.read(FILE)."
        )
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    examples, bad = [], []
    for number, item in enumerate(items, start=1):
        try:
            examples.append(_example(item, str(number)))
        except RowError as error:
            bad.append(BadRow(f"text {number}", error.problem, error.hint))
    refuse("", bad)
    if not examples:
        raise AbsaError("there is no text to explain.")
    return Examples.like(given, examples)


def _example(item: object, name: str) -> Example:
    if isinstance(item, Example):
        return item
    if not isinstance(item, str):
        raise RowError(
            f"{shortened(repr(item))} is not a text",
            "Give strings, or the examples from absa.read(FILE).",
        )
    return new_example(name, str(item))


def _per_example(
    name: str, given: OneOrEach, own: Sequence[str | None], places: Sequence[int], count: int
) -> list[str | None]:
    """Return a value for each example. `places` are their indices among the `count` texts."""
    if isinstance(given, str | None):
        default = _string(name, given)
        return [each or default for each in own]
    # A map would give its keys, and a set has no order.
    if isinstance(given, Mapping | Set) or not isinstance(given, Iterable):
        raise AbsaError(
            f"{name} must be one string, or a list with one for each text, "
            f"not {shortened(repr(given))}."
        )
    values = [_string(name, frames.python_value(value)) for value in given]
    if len(values) != count:
        raise AbsaError(
            f"{name} has {len(values)} entries for {count} texts. Give one string for all, or "
            "one for each text; repeat a text to ask about several of its aspects."
        )
    for has, place in zip(own, places, strict=True):
        if has and (new := values[place]) and new != has:
            raise AbsaError(
                f"text {place + 1} has the {name} '{shortened(has)}', and the list gives it "
                f"'{shortened(new)}'. Keep one."
            )
    return [has or values[place] for has, place in zip(own, places, strict=True)]


def _string(name: str, value: object) -> str | None:
    if not isinstance(value, str | None):
        raise AbsaError(f"each {name} must be a string or None, not {shortened(repr(value))}.")
    check_characters(value or "", f"the {name}")
    return value or None


def with_model_labels(examples: Sequence[Example], labels: Sequence[str]) -> Examples:
    """Spell each label as the model does. Labels match by name, never by number or order."""
    spelling = {label_key(label): label for label in labels}
    # An example made by hand may have the label 0.
    given = ["" if e.label is None else str(e.label) for e in examples]
    unknown = sorted(label for label in set(given) if label and label_key(label) not in spelling)
    if unknown:
        first = shortened(unknown[0])
        raise AbsaError(
            f"the examples have labels that the model lacks: {name_a_few(unknown)}. The model "
            f"has {', '.join(labels)}. Say which is which with --label-map {first}=LABEL,... "
            f"(`label_map` of absa.read; {first}= with nothing after it means no label), or "
            "rename the model's with --labels (`labels` of absa.load)."
        )
    spelt = [spelling[label_key(label)] if label else None for label in given]
    changed = (replace(e, label=label) for e, label in zip(examples, spelt, strict=True))
    return Examples.like(examples, changed)


def with_labels_if_known(
    examples: Sequence[Example], labels: Sequence[str], notes: list[str]
) -> Sequence[Example]:
    """Spell the labels as the model does. If they do not match, drop them and add a note."""
    try:
        return with_model_labels(examples, labels)
    except AbsaError as mismatch:
        notes.append(f"Predictions are not marked right or wrong, because {mismatch}")
        return [replace(example, label=None) for example in examples]
