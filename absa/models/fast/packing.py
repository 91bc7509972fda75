"""Moving between padded batches and one row for each real token."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

# oneDNN compiles a kernel for each number of rows, so keep the numbers few.
_ROW_MULTIPLE = 32
# Attention costs the square of the padded length, so a much shorter text starts a new block.
_SHORTEST_IN_BLOCK = 0.75


class Packing:
    """Linear layers take the rows; attention takes blocks of texts that are alike in length.

    Padding and filler rows repeat a real token. Nothing reads what is computed for them.
    """

    def __init__(self, real: Tensor) -> None:
        self.real = real
        self.padded = not bool(real.all())
        row_of = (real.flatten().cumsum(0) - 1).view_as(real)
        self._row_of = row_of.flatten()
        cuts = _blocks(real.sum(dim=1).tolist())
        # For each block, which of its positions are real.
        self.blocks = [real[texts, :width] for texts, width in cuts]
        self._row_of_blocks = torch.cat([row_of[texts, :width].flatten() for texts, width in cuts])
        self._from_batch = _real_positions([real])
        self._from_blocks = _real_positions(self.blocks)

    def pack(self, states: Tensor) -> Tensor:
        return self._select(states.flatten(0, 1), self._from_batch)

    def unpack(self, rows: Tensor) -> Tensor:
        return self._select(rows, self._row_of).view(*self.real.shape, -1)

    def to_blocks(self, rows: Tensor) -> list[Tensor]:
        parts = self._select(rows, self._row_of_blocks).split([b.numel() for b in self.blocks])
        return [part.view(*block.shape, -1) for part, block in zip(parts, self.blocks, strict=True)]

    def from_blocks(self, blocks: Sequence[Tensor]) -> Tensor:
        flat = [block.flatten(0, 1) for block in blocks]
        return self._select(flat[0] if len(flat) == 1 else torch.cat(flat), self._from_blocks)

    def _select(self, rows: Tensor, indices: Tensor) -> Tensor:
        return rows.index_select(0, indices) if self.padded else rows


def _blocks(lengths: Sequence[int]) -> list[tuple[slice, int]]:
    starts = [0]
    for index, length in enumerate(lengths):
        if length < _SHORTEST_IN_BLOCK * lengths[starts[-1]]:
            starts.append(index)
    texts = map(slice, starts, [*starts[1:], len(lengths)])
    return [(each, max(lengths[each])) for each in texts]


def _real_positions(blocks: Sequence[Tensor]) -> Tensor:
    positions = torch.cat([block.flatten() for block in blocks]).nonzero().squeeze(1)
    return functional.pad(positions, (0, -len(positions) % _ROW_MULTIPLE))
