"""The jobs of the BIO extractor: training a tagger, and finding the groups of other sentences."""

from collections.abc import Sequence
from pathlib import Path

from absa.asw.bio import TAGS, sentence_tags, tagged_groups
from absa.base.checkpoints import checkpoints_beside
from absa.base.storage import write_json, write_records
from absa.models.loading.pretrained import Pretrained
from absa.models.networks.tagger import Tagger
from absa.records import Example, Extraction
from absa.settings.asw import TaggerSettings
from absa.settings.models import Overlong

GROUPS = "groups.jsonl"
COUNTS = "counts.json"


def tag_examples(
    folder: Path,
    *,
    source: Pretrained,
    settings: TaggerSettings,
    lessons: Sequence[Sequence[Example]],
    examples: Sequence[Example],
) -> None:
    """Each lesson is all the opinions on one sentence."""
    _write_groups(folder, _trained(folder, source, settings, lessons), examples)


def train_tagger(
    folder: Path,
    *,
    source: Pretrained,
    settings: TaggerSettings,
    lessons: Sequence[Sequence[Example]],
) -> None:
    """Keeps the tagger itself, for texts that are not known yet."""
    _trained(folder, source, settings, lessons).save(folder)


def apply_tagger(
    folder: Path, *, model: Path, overlong: Overlong, examples: Sequence[Example]
) -> None:
    _write_groups(folder, Tagger.load(model, len(TAGS), overlong), examples)


def _write_groups(folder: Path, tagger: Tagger, examples: Sequence[Example]) -> None:
    write_records(folder / GROUPS, find_groups(tagger, examples))
    cut = sum(tagger.encoder.slots(example).words_seen < len(example.words) for example in examples)
    write_json(folder / COUNTS, {"examples_cut": cut})


def find_groups(tagger: Tagger, examples: Sequence[Example]) -> list[Extraction]:
    return [
        Extraction(id=example.id, groups=tagged_groups(example.words, tags))
        for example, tags in zip(examples, tagger.tag(examples), strict=True)
    ]


def _trained(
    folder: Path, source: Pretrained, settings: TaggerSettings, lessons: Sequence[Sequence[Example]]
) -> Tagger:
    sentences = [opinions[0] for opinions in lessons]
    tags = [sentence_tags(opinions) for opinions in lessons]
    return Tagger.train(source, settings, len(TAGS), sentences, tags, checkpoints_beside(folder))
