"""Scores and rankings for the tests of the layers below the public functions."""

from absa.models.model import Model
from absa.rationales.ranking import Ranked
from absa.records import Saliency
from absa.saliency import scoring
from absa.settings.rationale import Ranking
from helpers import example


def as_model(classifier):
    return Model("test", classifier, True, "mask")


def explain(classifier, *arguments, **keywords):
    return scoring.explain(as_model(classifier), *arguments, **keywords)


def record(scores, **fields):
    usual = {"id": "", "method": "lime", "label": "positive", "probabilities": {"positive": 0.9}}
    return Saliency(scores=tuple(scores), queries=1, **usual | fields)


def ranked(scores, text=None, ranking=None, saliency=None, **fields):
    opinion = example(text or "word " * len(scores), **fields)
    return Ranked(opinion, record(scores, id=opinion.id, **saliency or {}), ranking or Ranking())
