"""The fast path through a BERT-like encoder's layers, on the encoder's own weights.

It computes what transformers computes, less two kinds of waste: padding never reaches a linear
layer, and a classifier's last layer is worked out for the first position alone.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from absa.models.fast.linear import project, whole_weight
from absa.models.fast.packing import Packing
from absa.models.tokens.batching import Batch

_DROPOUT_LEVELS = 2**16


class Layer(NamedTuple):
    query: nn.Linear
    key: nn.Linear
    value: nn.Linear
    mix: nn.Linear
    mix_norm: nn.LayerNorm
    expand: nn.Linear
    contract: nn.Linear
    output_norm: nn.LayerNorm
    heads: int
    attention_dropout: float
    mix_dropout: float
    output_dropout: float


def known_layers(model: Any) -> list[Layer] | None:
    """The layers of an architecture that this path reproduces exactly, else None."""
    config = model.config
    if config.model_type == "distilbert" and config.activation == "gelu":
        return [_distilbert_layer(layer, config) for layer in model.transformer.layer]
    if (
        config.model_type in ("bert", "roberta", "xlm-roberta")
        and config.hidden_act == "gelu"
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
        and not config.is_decoder
    ):
        return [_bert_layer(layer, config) for layer in model.encoder.layer]
    return None


def _bert_layer(layer: Any, config: Any) -> Layer:
    attention, mixed = layer.attention.self, layer.attention.output
    return Layer(
        attention.query, attention.key, attention.value, mixed.dense, mixed.LayerNorm,
        layer.intermediate.dense, layer.output.dense, layer.output.LayerNorm,
        config.num_attention_heads, config.attention_probs_dropout_prob,
        config.hidden_dropout_prob, config.hidden_dropout_prob,
    )  # fmt: skip


def _distilbert_layer(layer: Any, config: Any) -> Layer:
    attention = layer.attention
    return Layer(
        attention.q_lin, attention.k_lin, attention.v_lin, attention.out_lin, layer.sa_layer_norm,
        layer.ffn.lin1, layer.ffn.lin2, layer.output_layer_norm,
        config.n_heads, config.attention_dropout, 0.0, config.dropout,
    )  # fmt: skip


def run_layers(
    layers: Sequence[Layer], embedded: Tensor, batch: Batch, *, first_only: bool, training: bool
) -> Tensor:
    """The last layer's states: [batch, position, width], with one position if `first_only`."""
    packing = Packing(batch.real)
    rows = packing.pack(embedded)
    gates = None if batch.gates is None else packing.pack(batch.gates[..., None])
    for layer in layers[:-1] if first_only else layers:
        rows = _finish(
            layer,
            rows,
            _attend(layer, rows, gates, batch.renormalised, packing, training),
            training,
        )
    states = packing.unpack(rows)
    if not first_only:
        return states
    with _attention_in_float32():
        attended = _attend_from_first(layers[-1], states, batch, training)
    return _finish(layers[-1], states[:, 0], attended, training)[:, None]


def _attention_in_float32() -> torch.autocast:
    """In bfloat16 a CPU compiles a kernel for each shape, and attention has too many shapes."""
    return torch.autocast("cpu", enabled=False)


def _attend(
    layer: Layer,
    rows: Tensor,
    gates: Tensor | None,
    renormalised: bool,
    packing: Packing,
    training: bool,
) -> Tensor:
    blocks = []
    projected = packing.to_blocks(project(rows, layer.query, layer.key, layer.value))
    block_gates = [None] * len(projected) if gates is None else packing.to_blocks(gates)
    for block, gate, real in zip(projected, block_gates, packing.blocks, strict=True):
        query, key, value = block.unflatten(2, (3, layer.heads, -1)).permute(2, 0, 3, 1, 4)
        visible = real[:, None, None]
        mask = visible if packing.padded else None
        if gate is not None and renormalised:
            mask = gate.transpose(1, 2)[:, None].log().masked_fill(~visible, -torch.inf)
        elif gate is not None:
            value = value * gate[:, None]
        if training and rows.is_cpu:
            # The fused CPU kernel has no dropout, and its stand-in is slower than this.
            with _attention_in_float32():
                scores = (query.to(rows) * query.shape[-1] ** -0.5) @ key.to(rows).transpose(2, 3)
                weights = (scores + torch.where(visible, 0.0, -torch.inf)).softmax(dim=-1)
                attended = dropout(weights, layer.attention_dropout, training) @ value.to(rows)
        else:
            attended = functional.scaled_dot_product_attention(
                query,
                key,
                value,
                attn_mask=mask,
                dropout_p=layer.attention_dropout if training else 0.0,
            )
        blocks.append(attended.transpose(1, 2).flatten(2))
    return packing.from_blocks(blocks)


def _attend_from_first(layer: Layer, states: Tensor, batch: Batch, training: bool) -> Tensor:
    """With one query, the key and value matrices can be applied to it instead of to every token.

    The key's bias adds the same to every score, which the softmax ignores.
    """
    by_head = (layer.heads, -1)
    query = layer.query(states[:, 0]).unflatten(1, by_head)
    probe = torch.einsum("bhd,hdw->bhw", query, whole_weight(layer.key).unflatten(0, by_head))
    scores = probe @ states.transpose(1, 2) * query.shape[-1] ** -0.5
    weights = scores.masked_fill(~batch.real[:, None], -torch.inf).softmax(dim=-1)
    if batch.gates is not None:
        weights = weights * batch.gates[:, None]
    if batch.renormalised:
        weights = weights / weights.sum(dim=-1, keepdim=True)
    weights = dropout(weights, layer.attention_dropout, training)
    values = torch.einsum(
        "bhw,hdw->bhd", weights @ states, whole_weight(layer.value).unflatten(0, by_head)
    )
    bias = weights.sum(dim=-1, keepdim=True) * layer.value.bias.unflatten(0, by_head)
    return torch.flatten(values + bias, 1)


def _finish(layer: Layer, rows: Tensor, attended: Tensor, training: bool) -> Tensor:
    mixed = project(attended, layer.mix)
    rows = layer.mix_norm(rows + dropout(mixed, layer.mix_dropout, training))
    contracted = project(project(rows, layer.expand, gelu=True), layer.contract)
    output: Tensor = layer.output_norm(rows + dropout(contracted, layer.output_dropout, training))
    return output


def dropout(values: Tensor, rate: float, training: bool) -> Tensor:
    """Apply dropout from 16 random bits a value. It follows `torch.manual_seed`.

    PyTorch's own draws a double for each value on one core, which took a fifth of a training step.
    """
    dropped = round(rate * _DROPOUT_LEVELS)
    if not (training and values.is_cpu and 0 < dropped < _DROPOUT_LEVELS):
        return functional.dropout(values, rate, training)
    bits = np.random.SFC64(int(torch.randint(2**62, ()))).random_raw(values.numel() // 4 + 1)
    kept = bits.view(np.uint16)[: values.numel()] >= dropped
    scale = np.multiply(kept, np.float32(_DROPOUT_LEVELS / (_DROPOUT_LEVELS - dropped)))
    return values * torch.from_numpy(scale).view(values.shape)
