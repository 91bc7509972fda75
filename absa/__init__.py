"""Which words does a sentiment classifier rely on, and can that explanation be trusted?

The names in `__all__` are the public surface. Every submodule is internal.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from absa.api.audit import audit
    from absa.api.evaluate import evaluate
    from absa.api.explain import explain
    from absa.api.load import load
    from absa.api.load_result import load_result
    from absa.api.opinions import opinions
    from absa.api.read import read
    from absa.api.rebalance import rebalance
    from absa.api.repair import repair
    from absa.api.shortcuts import shortcuts
    from absa.base.errors import AbsaError
    from absa.evaluation.case import Case
    from absa.models.model import Model
    from absa.records import Example
    from absa.results.audit import Audit
    from absa.results.evaluation import Evaluation
    from absa.results.explanation import Explanation
    from absa.results.explanations import Explanations
    from absa.results.opinions import Opinion, Opinions
    from absa.results.repaired import RepairedModel

__all__ = [
    "AbsaError",
    "Audit",
    "Case",
    "Evaluation",
    "Example",
    "Explanation",
    "Explanations",
    "Model",
    "Opinion",
    "Opinions",
    "RepairedModel",
    "audit",
    "evaluate",
    "explain",
    "load",
    "load_result",
    "opinions",
    "read",
    "rebalance",
    "repair",
    "shortcuts",
]
_HOMES = {
    "AbsaError": "base.errors",
    "Audit": "results.audit",
    "Case": "evaluation.case",
    "Evaluation": "results.evaluation",
    "Example": "records",
    "Explanation": "results.explanation",
    "Explanations": "results.explanations",
    "Model": "models.model",
    "Opinion": "results.opinions",
    "Opinions": "results.opinions",
    "RepairedModel": "results.repaired",
}

# oneDNN and PyTorch each keep a compiled kernel for up to 1,024 shapes, at half a megabyte each,
# so memory would grow with every text. Sixteen cover a training step. Both read the limit once.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16")
os.environ.setdefault("LRU_CACHE_CAPACITY", "16")


def __getattr__(name: str) -> Any:
    # On first use, so that a stage or `absa --help` loads only what it needs.
    if name in __all__:
        return getattr(import_module("absa." + _HOMES.get(name, f"api.{name}")), name)
    raise AttributeError(f"module 'absa' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
