"""Preparing what extractors learn from, and the held-out spans that they are scored on."""

from collections.abc import Mapping
from typing import Any

from absa.asw.extractors import EXTRACTORS
from absa.base.storage import write_records
from absa.settings.asw import AswSettings
from absa.study import layout
from absa.study.prepare import PreparedSet, locate, prepare_apart


def write_extractor_data(asw: AswSettings, sets: Mapping[str, PreparedSet]) -> dict[str, Any]:
    """No extractor learns from a sentence of these sets, or of the gold. Gives the counts."""
    gold = {
        layout.gold_set(n): prepare_apart(layout.gold_set(n), d, ()) for n, d in asw.gold.items()
    }
    counts: dict[str, Any] = {}
    for name, each in gold.items():
        write_records(layout.examples_file(name), each.examples)
        counts[name] = each.counts()
    for name, settings in asw.extractors.items():
        held_out, folder = [*sets.values(), *gold.values()], layout.extractor_folder(name)
        for part in ("dev", "train"):
            if dataset := getattr(settings, part, None):
                held_out.append(each := prepare_apart(f"{name}/{part}", dataset, held_out))
                write_records(folder / f"{part}.jsonl", each.examples)
                counts[f"{name}/{part}"] = each.counts()
        if prepare := EXTRACTORS[settings.kind].prepare:
            examples = [example for each in held_out for example in each.examples]
            parts = prepare(name, settings, folder, locate, examples)
            counts |= {f"{name}/{part}": each for part, each in parts.items()}
    return counts
