"""What a reader must know before reading a study's tables."""

from absa.saliency.methods import METHODS
from absa.settings.names import parse_method
from absa.study.params import Params

_READ = {"absolute": "by their size", "signed": "with their sign"}


def study_notes(params: Params) -> list[str]:
    return list(filter(None, [params.report.note, _unlike_signs(params)]))


def _unlike_signs(params: Params) -> str:
    """Ranking the words against the label last changes a rationale, with or without groups."""
    ranked = params.rationale.sign
    unlike = {
        name: summed
        for name, method in zip(params.methods, map(parse_method, params.methods), strict=True)
        if method.extractor is not None
        and (method.base not in METHODS or METHODS[method.base].scale != "size")
        and method.base in params.methods
        and (summed := params.asw.aggregation_of(method.extractor).sign) != ranked
    }
    if not unlike:
        return ""
    [summed] = set(unlike.values())
    return (
        f"The gap between {' or '.join(unlike)} and the same method alone is not due to "
        f"aggregation only: aggregation takes scores {_READ[summed]}, while the method alone ranks "
        f"them {_READ[ranked]}. To compare the two, leave out the aggregation's own `sign`."
    )
