"""How long a rationale is. That is neither good nor bad."""

from absa.evaluation.case import Measure
from absa.rationales.spans import spans

WORDS = Measure("Words", "the rationale's length", lambda c: len(c.rationale), 0, percent=False)
SPANS = Measure("Spans", "its unbroken runs", lambda c: len(spans(c.rationale)), 0, percent=False)
