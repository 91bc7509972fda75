"""What `absa.repair` returns."""

import tempfile
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from absa.auditing.findings import Accuracies, Change
from absa.auditing.verdicts import comparison, counted, points
from absa.base.errors import AbsaError
from absa.base.storage import FilePath
from absa.base.terminal import one_line
from absa.evaluation.verdicts import join_with_and
from absa.models.model import Model
from absa.models.networks.internals import quiet
from absa.models.tokens.published import settings_restored
from absa.repairing.teaching import transformer_of
from absa.results.audit import Audit

# In points of accuracy.
_MOST_COST = 1.0


@dataclass(frozen=True, eq=False, kw_only=True)
class RepairedModel(Model):
    """A `Model` that a repair has made. Printed, it says whether the repair worked, and why.

    Attributes
    ----------
    worked : bool
        False if a finding that was to be repaired is still `high`, if another has become so, or if
        the accuracy without the shortcuts fell by more than a point.
    proof : Audit
        The earlier audit's findings in this model and the old one, on texts that it did not learn
        from. See its `changes` and `performance`.
    repaired : tuple of str
        The names of the findings that it was taught to ignore.
    """

    proof: Audit = field(repr=False)
    repaired: tuple[str, ...]

    @property
    def worked(self) -> bool:
        return not any(self._problems())

    def save(self, folder: FilePath) -> None:
        """Write a new folder that transformers and `absa.load` read, with the proof in it."""
        folder, classifier = Path(folder), transformer_of(self)
        check_new_folder(folder)
        weights: Any = classifier.network.model
        names = classifier.outputs.names
        config = deepcopy(weights.config)
        if len(names) == config.num_labels:
            config.id2label = dict(enumerate(names))
            config.label2id = {name: at for at, name in enumerate(names)}
        try:
            with tempfile.TemporaryDirectory(prefix=".absa-", dir=folder.resolve().parent) as work:
                draft = Path(work, "model")
                with quiet(), settings_restored(classifier.tokenizer):
                    for part in (weights, config, classifier.tokenizer):
                        part.save_pretrained(draft)
                self.proof.save(draft / "proof.json")
                draft.replace(folder.resolve())
        except OSError as error:
            raise AbsaError(f"{folder} cannot be written: {error.strerror or error}.") from error

    def __str__(self) -> str:
        record = self.proof.record
        lines = list(self._problems())
        if not lines:
            lines.append(f"The repair worked for {_names(self.repaired)}.")
        lines.append(f"The proof is on {counted(record.texts, 'text')} that it did not learn from.")
        if self._ordinary() is None:
            lines.append("They have none of the model's labels, so its accuracy is not known.")
        lines += [*comparison(record), "", *map(_before_and_after, record.changes)]
        return "\n".join(map(one_line, lines))

    def _problems(self) -> Iterator[str]:
        high = [each for each in self.proof.record.changes if each.after.severity == "high"]
        if left := [each.after.what for each in high if each.after.what in self.repaired]:
            yield f"The repair did not work: {_names(left)} should still stop a release."
        if worse := [each.after.what for each in high if each.before.severity != "high"]:
            yield f"The repair did harm: {_names(worse)} should now stop a release."
        ordinary = self._ordinary()
        if ordinary and (cost := ordinary.other_accuracy - ordinary.accuracy) > _MOST_COST:
            change = points(ordinary.difference, "+.1f")
            yield f"The repair cost {cost:.1f} points of accuracy: it changed by {change}."
        if failures := self.proof.gaps.get("failures"):
            yield f"The proof is incomplete. {failures}"

    def _ordinary(self) -> Accuracies | None:
        """Return the accuracies without the shortcuts, since those flatter the old model."""
        against = self.proof.record.against
        found = {each.texts: each for each in against.accuracies} if against else {}
        return found.get("without the shortcuts") or found.get("as they are")


def check_new_folder(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise AbsaError(f"{folder} exists already. Give a new folder, so that nothing is lost.")
    if not folder.resolve().parent.is_dir():
        raise AbsaError(f"{folder} cannot be written. Give a new folder in one that exists.")


def _names(names: Sequence[str]) -> str:
    return join_with_and([f'"{name}"' for name in names])


def _before_and_after(change: Change) -> str:
    before, after = change.before, change.after
    return (
        f"{after.kind.capitalize()}, {after.what}: {before.severity} at "
        f"{points(before.effect, 'z.0f')} points before, and {after.severity} at "
        f"{points(after.effect, 'z.0f')} now."
    )
