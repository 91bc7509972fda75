"""The names of a model's outputs. Outputs that share a name are one label."""

from collections.abc import Sequence

from absa.base.errors import AbsaError
from absa.data.labels import label_key


def named(own: Sequence[str], given: Sequence[str] | None, model: str) -> tuple[str, ...]:
    """A name for each output: the caller's, else the model's own."""
    if given is not None and len(given) != len(own):
        raise AbsaError(
            f"{len(given)} labels are given, but '{model}' has {len(own)}: "
            f"{', '.join(own)}. Name each of them, in that order."
        )
    return tuple(own if given is None else given)


def merged(names: Sequence[str], *, may_repeat: bool = True) -> dict[str, list[int]]:
    """Each label, as it is first spelt, with the outputs that add up to it."""
    spelling: dict[str, str] = {}
    outputs: dict[str, list[int]] = {}
    for index, name in enumerate(names):
        outputs.setdefault(spelling.setdefault(label_key(name), name), []).append(index)
    if len(outputs) < 2 or "" in spelling:
        raise AbsaError(
            f"a model needs a list of two or more different labels, not {list(names)!r}. "
            "Name them with --labels (`labels` in Python)."
        )
    if len(outputs) < len(names) and not may_repeat:
        raise AbsaError(
            f"the labels {list(names)!r} repeat a name, but only the outputs of a classifier "
            "that picks one among several can be added up. Give each a name of its own."
        )
    return outputs
