"""From what a user passes to examples, with their labels in the model's spelling."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from absa.base.errors import AbsaError
from absa.data.labels import label_key
from absa.data.limits import check_characters, checked_words
from absa.data.words import words_at
from absa.records import Example


def as_examples(
    given: str | Example | Iterable[str | Example], aspect: str | None, domain: str | None
) -> list[Example]:
    """`aspect` and `domain` go to the examples that have none of their own."""
    for name, value in (("aspect", aspect), ("domain", domain)):
        if not isinstance(value, str | None):
            raise AbsaError(f"{name} must be one string, not {value!r}.")
        check_characters(value or "", f"the {name}")
    # Going through a table or a map would explain the names of its columns.
    if isinstance(given, Mapping) or hasattr(given, "columns"):
        raise AbsaError(
            "give a list of texts, such as one column of this table, or absa.read(FILE)."
        )
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    examples = [_example(item, str(number)) for number, item in enumerate(items, start=1)]
    if not examples:
        raise AbsaError("there is no text to explain.")
    return [
        replace(e, aspect=e.aspect or aspect or None, domain=e.domain or domain or None)
        for e in examples
    ]


def _example(item: object, name: str) -> Example:
    if isinstance(item, Example):
        return item
    if not isinstance(item, str):
        raise AbsaError(
            f"text {name} is {repr(item)[:60]}. Give strings, or the examples from absa.read(FILE)."
        )
    text = str(item)
    offsets = checked_words(text, f"text {name}")
    return Example(
        id=name, text=text, words=words_at(text, offsets), offsets=offsets, sentence=name
    )


def with_model_labels(examples: Sequence[Example], labels: Sequence[str]) -> list[Example]:
    """Labels are matched by name. Neither a number nor an order is taken to mean anything."""
    spelling = {label_key(label): label for label in labels}
    unknown = sorted({e.label for e in examples if e.label and label_key(e.label) not in spelling})
    if unknown:
        raise AbsaError(
            f"the examples have labels that the model lacks: {', '.join(unknown[:10])}. The model "
            f"has {', '.join(labels)}. Say which is which with --label-map {unknown[0]}=LABEL,... "
            f"(`label_map` of absa.read; {unknown[0]}= with nothing after it means no label), or "
            "rename the model's with --labels (`labels` of absa.load)."
        )
    return [replace(e, label=spelling[label_key(e.label)] if e.label else None) for e in examples]
