"""Preparing what extractors learn from, and the held-out spans that they are scored on."""

from collections.abc import Iterable, Mapping
from typing import Any

from absa.base.errors import AbsaError
from absa.base.storage import write_records
from absa.data.corpora.conllu import read_conllu, write_conllu
from absa.data.words import text_key
from absa.settings.asw import AswSettings, DependencySettings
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
        held_out = [*sets.values(), *gold.values()]
        if settings.kind == "dependency":
            counts |= _treebanks(name, settings, held_out)
            continue
        for part in ("dev", "train"):
            if dataset := getattr(settings, part, None):
                held_out.append(each := prepare_apart(f"{name}/{part}", dataset, held_out))
                write_records(layout.lessons_file(name, part), each.examples)
                counts[f"{name}/{part}"] = each.counts()
    return counts


def _treebanks(
    name: str, settings: DependencySettings, held_out: Iterable[PreparedSet]
) -> dict[str, Any]:
    given, test = (
        [sentence for file in files for sentence in read_conllu(locate(file))]
        for files in (settings.conllu, settings.test_conllu)
    )
    parts = {"test": test, "supplied": given}
    counts: dict[str, Any] = {}
    if settings.parser == "trained":
        reserved = {text_key(example.text) for each in held_out for example in each.examples}
        reserved |= {text_key(sentence.text) for sentence in test}
        train = [sentence for sentence in given if text_key(sentence.text) not in reserved]
        if len(train) < 2:
            raise AbsaError(f"asw.extractors.{name}: its treebanks leave nothing to learn from.")
        parts = {"test": test, "train": train}
        counts[f"{name}/train"] = {"also_in_evaluation": len(given) - len(train)}
    for part, sentences in parts.items():
        if sentences:
            write_conllu(layout.treebank_file(name, part), sentences)
            counts.setdefault(f"{name}/{part}", {})["sentences"] = len(sentences)
    return counts
