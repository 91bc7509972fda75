"""The auxiliary question that tells a classifier which aspect is meant."""

from absa.base.errors import AbsaError
from absa.records import Example
from absa.settings.models import question_fields


def ask(template: str | None, example: Example) -> str | None:
    """The question for an example, or None if the text goes in alone."""
    if template is None or example.aspect is None:
        return None
    values = {"aspect": example.aspect}
    entity, separator, attribute = example.aspect.partition("#")
    if separator:
        values |= {"entity": entity, "attribute": attribute}
    if example.domain is not None:
        values["domain"] = example.domain
    for name in question_fields(template):
        if name == "domain" and name not in values:
            raise AbsaError(
                f"{example.id}: the question uses {{domain}}, but the example has none. "
                "Give it a domain, or leave that out of the question."
            )
        if name not in values:
            raise AbsaError(
                f"{example.id}: the question uses {{{name}}}, but the aspect '{example.aspect}' "
                "is not written ENTITY#ATTRIBUTE. Use {aspect} in the question."
            )
    return template.format(**values)
