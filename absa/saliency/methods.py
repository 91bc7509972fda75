"""This module lists the saliency methods by name, and builds their settings from that list.

A method's file is read whenever settings are checked, so it imports torch only when it runs.
"""

from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import create_model

from absa.base.errors import suggest
from absa.saliency.integrated_gradients import INTEGRATED_GRADIENTS
from absa.saliency.one_pass import ATTENTION, GATED_GRADIENT, GRADIENT, RELEVANCE
from absa.saliency.regression.methods import KERNEL_SHAP, LIME
from absa.saliency.search.method import SEARCH
from absa.saliency.simple import OCCLUSION, RANDOM
from absa.saliency.task import Method, SeededBy
from absa.settings.models import Removal
from absa.settings.names import is_import_path, parse_method
from absa.settings.section import Presets, Section, WithPreset

METHODS: dict[str, Method] = {
    "random": RANDOM,
    "gradient": GRADIENT,
    "lime": LIME,
    "integrated-gradients": INTEGRATED_GRADIENTS,
    "attention": ATTENTION,
    "occlusion": OCCLUSION,
    "kernel-shap": KERNEL_SHAP,
    "gated-gradient": GATED_GRADIENT,
    "relevance": RELEVANCE,
    "search": SEARCH,
}

# It may fall under a patent, so it runs only for a user who names it.
NEVER_BY_DEFAULT = "relevance"


def known_method(name: str) -> str:
    """Return the name, or raise a ValueError if it is neither a method nor an import path."""
    base = parse_method(name).base
    if base not in METHODS and not is_import_path(base):
        raise ValueError(f"unknown method '{base}'. {suggest(base, METHODS)}")
    return name


def section_of(method: str) -> str:
    return method.replace("-", "_")


class _SharedSettings(WithPreset):
    removal: Removal = "mask"
    seeded_by: SeededBy = "text"

    presets: ClassVar[Presets] = {
        "wagner-foster": {"seeded_by": "id", "integrated_gradients": {"points": 25}},
        "li": {
            "seeded_by": "id",
            "removal": "delete",
            "lime": {"features": "types", "words_only": True},
            "integrated_gradients": {"points": 25},
        },
    }

    def options(self, method: str) -> Any:
        return getattr(self, section_of(method), Section()) if method in METHODS else Section()

    def rows(self, method: str, words: int) -> int:
        """Estimate the model rows that a text costs. A user's own method counts as occlusion."""
        return METHODS.get(method, OCCLUSION).cost(self.options(method), words)

    def of(self, method: str) -> dict[str, Any]:
        """Return only the settings that this method reads, so that no others can rerun it."""
        return self.model_dump(include={"removal", "seeded_by", section_of(method)})


if TYPE_CHECKING:
    SaliencySettings = _SharedSettings
else:
    SaliencySettings = create_model(
        "SaliencySettings",
        __base__=_SharedSettings,
        **{
            section_of(name): (method.options, method.options())
            for name, method in METHODS.items()
            if method.options.model_fields
        },
    )
