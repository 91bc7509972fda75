"""Outside a study, `+asw` uses the bundled tagger, or one that learns from the user's data."""

from collections.abc import Sequence
from functools import cache

from absa.asw.bio import TAGS
from absa.asw.matching import about_the_aspect
from absa.asw.tagger import find_groups, train_tagger, training_sentences
from absa.base.errors import AbsaError
from absa.base.folders import REVIEWS, REVIEWS_FOLDER, SMALL_ENCODER
from absa.jobs.job import Job
from absa.jobs.running import run_jobs
from absa.models.loading.pretrained import resolve
from absa.models.networks.sentence_encoder import embed_phrases
from absa.models.networks.tagger import Tagger
from absa.records import Example, Extraction
from absa.settings.asw import MATCHER, Groups, TaggerSettings
from absa.settings.models import Recipe

_SETTINGS = TaggerSettings(
    encoder=SMALL_ENCODER,
    overlong="cut",
    training=Recipe(
        epochs=4,
        batch_size=16,
        learning_rate=2e-4,
        head_learning_rate=2e-3,
        freeze_word_embeddings=True,
    ),
)


def extract(
    examples: Sequence[Example], annotated: Sequence[Example] | None, groups: Groups
) -> tuple[list[Extraction], str]:
    """Return the groups of each example, and a line on where they come from."""
    if annotated is None:
        tagger, origin = bundled_tagger(), f"the English tagger of {REVIEWS}"
    else:
        tagger, count = _trained_tagger(annotated, examples)
        origin = f"a tagger that learnt from {count} sentences of your examples"
    found, cut = find_groups(tagger, examples)
    if groups == "aspect":
        found = about_the_aspect(
            examples, found, lambda each: embed_phrases(resolve(MATCHER), each)
        )
    note = (
        f"+asw uses {origin}. It found groups in {sum(bool(each.groups) for each in found)} of "
        f"{len(examples)} texts."
    )
    if cut:
        note += f" It read only the start of {cut} of them."
    return found, note


@cache
def bundled_tagger() -> Tagger:
    return Tagger.load(REVIEWS_FOLDER / "tagger", len(TAGS), "cut")


def _trained_tagger(
    annotated: Sequence[Example], examples: Sequence[Example]
) -> tuple[Tagger, int]:
    """Return a tagger from the job store, and the number of sentences that it learnt from."""
    # It must not learn the rationales that it will be compared with.
    sentences, _ = training_sentences(annotated, [each for each in examples if each.rationales])
    if not sentences:
        raise AbsaError(
            "+asw has no sentence to learn from. Give --asw-train (`asw_train` in Python) "
            "sentences with a target and a rationale, other than those being explained."
        )
    inputs = {
        "source": resolve(SMALL_ENCODER),
        "settings": _SETTINGS,
        "sentences": [*sentences.values()],
    }
    job = Job("training the tagger for +asw", train_tagger, inputs)
    if job.entry.is_finished():
        job.entry.mark_used()
    else:
        run_jobs([job])
    return Tagger.load(job.entry.result, len(TAGS), _SETTINGS.overlong), len(sentences)
