"""The job of the BIO extractor: train a tagger, and find the groups of other sentences."""

from collections.abc import Sequence
from pathlib import Path

from absa.asw.bio import TAGS, sentence_tags, tagged_groups
from absa.base.storage import write_json, write_records
from absa.models.pretrained import Pretrained
from absa.models.tagger import Tagger
from absa.records import Example, Extraction
from absa.settings.asw import TaggerSettings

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
    sentences = [opinions[0] for opinions in lessons]
    tagger = Tagger(source, settings, len(TAGS), sentences, [sentence_tags(o) for o in lessons])
    extractions = (
        Extraction(id=example.id, groups=tagged_groups(example.words, tags))
        for example, tags in zip(examples, tagger.tag(examples), strict=True)
    )
    write_records(folder / GROUPS, extractions)
    cut = sum(tagger.encoder.slots(example).words_seen < len(example.words) for example in examples)
    write_json(folder / COUNTS, {"examples_cut": cut})
