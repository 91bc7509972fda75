"""The one way to run a transformers or PEFT model, whether it was trained here or elsewhere."""

import inspect
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import torch
from torch import Tensor, nn

from absa.base.errors import AbsaError
from absa.models.accelerator import is_out_of_memory, own_generators
from absa.models.classifier import ModelError
from absa.models.fast.layers import Layer, run_layers
from absa.models.networks.attending import Reading, mean_over, real_or_all
from absa.models.networks.borrowing import borrowed
from absa.models.networks.gating import gated
from absa.models.networks.internals import (
    eager_attention,
    last_attention,
    no_attention,
    no_hub_kernels,
    no_warnings,
    output_of,
    output_replaced,
)
from absa.models.networks.network import HeadPooling, Network
from absa.models.tokens.batching import Batch
from absa.models.tokens.table import ASPECT_SEGMENT

NO_LIMIT = 2**31


def without_adapter(model: Any) -> Any:
    """Return the transformers model inside a PEFT model, or any other model as it is."""
    return model.get_base_model() if hasattr(model, "get_base_model") else model


class HuggingFaceNetwork(Network):
    """Runs a transformers model. A subclass says how its head turns the outputs into logits."""

    # None sends a batch through the model's own forward pass.
    fast_layers: list[Layer] | None = None

    def __init__(
        self,
        model: Any,
        head: nn.Module | None = None,
        pooling: HeadPooling = "first",
        *,
        segments: bool,
        borrowed: bool = False,
    ) -> None:
        """Wrap a model, with no `head` if it has its own. `segments` sends it token_type_ids."""
        inner = without_adapter(model)
        super().__init__(inner.base_model, nn.Identity() if head is None else head, pooling)
        self.model, self.config, self.borrowed = model, inner.config, borrowed
        if borrowed:
            # The model's own mode is its owner's, and is set aside only while it runs.
            self.training = False
        self._accepted = set(inspect.signature(inner.forward).parameters)
        self._segments = segments
        adapter = getattr(model, "active_peft_config", None)
        # Prompt tuning puts vectors of its own before the text.
        self._virtual_tokens = getattr(adapter, "num_virtual_tokens", None) or 0
        self._has_gradients = False
        # These layers scale by the largest value in the whole batch, and pass no gradient on.
        self._quantises = any(
            type(each).__module__.startswith("torch.ao.nn.quantized") for each in model.modules()
        )

    @contextmanager
    def running(self) -> Iterator[None]:
        with (
            borrowed(self.model) if self.borrowed else super().running(),
            nullcontext() if self.trusted else no_hub_kernels(),
        ):
            yield

    def token_limit(self, tokenizer: Any, wanted: int | None = None) -> int:
        """Return `wanted`, or else the tokenizer's limit, unless the model has fewer positions."""
        positions = self._positions()
        table = getattr(getattr(self.encoder, "embeddings", None), "position_embeddings", None)
        # RoBERTa and its kin number positions from just past the padding index.
        if (padding := getattr(table, "padding_idx", None)) is not None:
            positions -= padding + 1
        return int(min(wanted or tokenizer.model_max_length, positions - self._virtual_tokens))

    def word_embeddings(self) -> nn.Module:
        reader = self.encoder.get_encoder() if self.config.is_encoder_decoder else self.encoder
        table: nn.Module = reader.get_input_embeddings()
        return table

    def embed(self, batch: Batch) -> Tensor:
        if self.fast_layers is None:
            self._check_gradients(batch)
            return _unpadded(self._embed, batch, by_position=True, groups=self._groups(batch))
        inputs = {"input_ids": batch.ids}
        if self._segments and getattr(self.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = batch.segments
        with self._failures():
            embedded: Tensor = self.encoder.embeddings(**inputs)
        return embedded

    def forward(self, batch: Batch, embedded: Tensor | None = None) -> Tensor:
        if self.fast_layers is None:
            by_position, groups = self.pooling == "none", self._groups(batch)
            return _unpadded(self._logits, batch, embedded, by_position=by_position, groups=groups)
        return self._apply_head(self._fast_states(self.fast_layers, batch, embedded), batch)

    def attention(self, batch: Batch) -> Tensor:
        try:
            embedded = self.embed(batch)
        except ModelError:
            raise
        except AbsaError as error:
            raise no_attention() from error
        with eager_attention(without_adapter(self.model)), torch.enable_grad():
            leaf = embedded.detach().requires_grad_()
            groups = self._groups(batch)
            return _unpadded(self._attention, batch, leaf, by_position=True, groups=groups).detach()

    @abstractmethod
    def _logits(self, batch: Batch, embedded: Tensor | None) -> Tensor:
        """Return the logits of rows of one length, from the model's own forward pass."""

    @abstractmethod
    def _attention(self, batch: Batch, embedded: Tensor | None) -> Tensor:
        """Return the attention that the head pays to each position, for rows of one length."""

    def _fast_states(self, layers: list[Layer], batch: Batch, embedded: Tensor | None) -> Tensor:
        return run_layers(
            layers,
            self.embed(batch) if embedded is None else embedded,
            batch,
            first_only=self.pooling == "first",
            training=self.training,
        )

    def _apply_head(self, states: Tensor, batch: Batch) -> Tensor:
        """Turn the last layer's states into logits."""
        if self.pooling == "attention":
            reading: Reading = self.head(states, batch)
            return reading.logits
        if self.pooling == "first":
            states = states[:, 0]
        elif self.pooling != "none":
            states = self._mean_of_read(states, batch)
        logits: Tensor = self.head(states)
        return logits

    def _mean_of_read(self, by_position: Tensor, batch: Batch) -> Tensor:
        """Average over the aspect's positions if the head reads those and a row has any, or all."""
        if self.pooling == "aspect":
            return mean_over(by_position, real_or_all(batch.segments == ASPECT_SEGMENT, batch))
        return mean_over(by_position, batch.real)

    def _positions(self) -> int:
        config = self.config.get_text_config()
        # A model with relative positions gives none, or -1, or a number that is no limit.
        positions = getattr(config, "max_position_embeddings", None) or 0
        rotary = getattr(config, "rope_parameters", None)
        if positions <= 0 or rotary or not getattr(config, "position_biased_input", True):
            return NO_LIMIT
        return positions

    def _groups(self, batch: Batch) -> Tensor | None:
        """Return a group for each row, if not all rows of one length may share a batch."""
        return torch.arange(len(batch.ids), device=batch.ids.device) if self._quantises else None

    def _run(self, batch: Batch, embedded: Tensor | None, **options: Any) -> Any:
        optional = {"attention_mask": batch.real.long(), "use_cache": False}
        if self._segments:
            optional["token_type_ids"] = batch.segments
        options |= {name: value for name, value in optional.items() if name in self._accepted}
        with (
            nullcontext() if embedded is None else output_replaced(self._block(), embedded),
            gated(batch, skipped=self._virtual_tokens),
            # Reformer hashes at random even in evaluation mode.
            nullcontext() if self.training else own_generators(0, batch.ids.device),
            no_warnings(),
            self._failures(),
        ):
            return self.model(input_ids=batch.ids, **options)

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if is_out_of_memory(error):
                raise
            raise ModelError.from_cause("the model", error) from error

    def _attention_into(self, answer: Tensor, outputs: Any, length: int) -> Tensor:
        """Return the attention from the positions that the head reads: the first, last, or all.

        The gradient of its answer tells which they are, for any architecture.
        """
        weights = last_attention(outputs, length)
        states = (getattr(outputs, "hidden_states", None) or [None])[-1]
        if states is None or not states.requires_grad or states.shape[:2] != weights.shape[:2]:
            raise no_attention()
        [gradient] = torch.autograd.grad(answer.sum(), states, materialize_grads=True)
        read = gradient.norm(dim=-1)
        if not read.any(dim=1).all():
            raise no_attention()
        return torch.einsum("bq,bqk->bk", read / read.sum(dim=1, keepdim=True), weights)

    def _block(self) -> nn.Module:
        """Return where gradients are taken: BERT's embedding block, or a decoder's word table."""
        block = getattr(self.encoder, "embeddings", None)
        if isinstance(block, nn.Module) and not self._virtual_tokens:
            return block
        return self.word_embeddings()

    def _embed(self, batch: Batch, _: Tensor | None = None) -> Tensor:
        output = output_of(self._block(), lambda: self._logits(batch, None))
        count, length = batch.ids.shape
        # It may be longer: Longformer pads to a multiple of its window.
        if not isinstance(output, Tensor) or len(output) != count or output.shape[1] < length:
            raise self._no_gradients()
        return output[:, :length]

    def _check_gradients(self, batch: Batch) -> None:
        """Try a backward pass once on one row, since some architectures fail only there."""
        if self._has_gradients:
            return
        if self._quantises:
            raise self._no_gradients()
        row = batch.part(slice(1), int(batch.real[0].sum()))
        try:
            with torch.enable_grad():
                embedded = self._embed(row).detach().requires_grad_()
                torch.autograd.grad(self._logits(row, embedded)[0, 0], embedded)
        except Exception as error:
            if isinstance(error, AbsaError) or is_out_of_memory(error):
                raise
            raise self._no_gradients() from error
        self._has_gradients = True

    def _no_gradients(self) -> AbsaError:
        return AbsaError(
            f"this {self.config.model_type} model gives only probabilities here, and no gradients. "
            "Use search, lime, kernel-shap or occlusion."
        )


def _unpadded(
    work: Callable[[Batch, Tensor | None], Tensor],
    batch: Batch,
    embedded: Tensor | None = None,
    *,
    by_position: bool = False,
    groups: Tensor | None = None,
) -> Tensor:
    """Do `work` on the rows of each length and group. Answers `by_position` are padded with zeros.

    Many architectures mix padding into their answer, whatever the attention mask says: FNet's
    Fourier transform, ConvBERT's convolutions, MobileBERT's trigrams and Funnel's pooling do.
    """
    lengths = batch.real.sum(dim=1)
    width = batch.real.shape[1]
    keys = lengths if groups is None else lengths + groups * (width + 1)
    parts = [(keys == key).nonzero().squeeze(1) for key in keys.unique()]
    answers = []
    for rows in parts:
        length = int(lengths[rows[0]])
        answer = work(
            batch.part(rows, length), None if embedded is None else embedded[rows, :length]
        )
        if by_position:
            padding = answer.new_zeros(len(rows), width - length, *answer.shape[2:])
            answer = torch.cat([answer, padding], dim=1)
        answers.append(answer)
    return torch.cat(answers)[torch.cat(parts).argsort().to(answers[0].device)]
