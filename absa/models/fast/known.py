"""Whether the fast path fully knows a classifier that was built elsewhere."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn

# From the last layer's states to logits, for the heads that read the first position alone.
HEADS: dict[str, Callable[[Any, Tensor], Tensor]] = {
    "BertForSequenceClassification": lambda m, states: m.classifier(m.bert.pooler(states)),
    "RobertaForSequenceClassification": lambda m, states: m.classifier(states),
    "XLMRobertaForSequenceClassification": lambda m, states: m.classifier(states),
    "DistilBertForSequenceClassification": lambda m, states: m.classifier(
        m.pre_classifier(states[:, 0]).relu()
    ),
}


def stock_structure(model: Any) -> list[object] | None:
    """What `structure` gives for a new model of this class and config. None for another head."""
    kind = type(model)
    # A model's own code may reuse a known name for something else.
    if kind.__name__ not in HEADS or not kind.__module__.startswith("transformers.models."):
        return None
    with torch.device("meta"):
        return structure(kind(deepcopy(model.config)))


def structure(model: nn.Module) -> list[object]:
    """Differs wherever an adapter, quantisation, pruning or a hook has changed a model."""
    return [
        *((name, type(each), is_hooked(each)) for name, each in model.named_modules()),
        *((name, type(each), each.shape) for name, each in model.named_parameters()),
    ]


def is_hooked(module: nn.Module) -> bool:
    """transformers' own hooks only record outputs, and do not count."""
    hooks = (module._forward_pre_hooks, module._forward_hooks, module._backward_hooks)
    return "forward" in vars(module) or any(
        getattr(hook, "__module__", None) != "transformers.utils.output_capturing"
        for kind in (*hooks, module._backward_pre_hooks)
        for hook in kind.values()
    )
