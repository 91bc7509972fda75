"""Explaining a text from which some words are hidden for good."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from absa.models.classifier import check_unique_ids
from absa.models.tokens.table import Role, TokenTable
from absa.models.tokens.tokenizer import ExampleTokenizer
from absa.records import Example, Indices
from absa.settings.models import Removal


def hide(
    tokenizer: ExampleTokenizer,
    examples: Sequence[Example],
    kept: Mapping[str, Indices],
    removal: Removal,
) -> list[Example]:
    """Return the examples with only their kept words, less those where the model sees none.

    From now on the tokenizer spells each as the whole example, with its other words hidden.
    """
    check_unique_ids(examples)
    remainders, tables = [], {}
    for example in examples:
        left = _without(tokenizer.tokenize(example), kept[example.id], removal)
        if words := kept[example.id][: left.words_seen]:
            remainder = replace(
                example,
                words=tuple(example.words[word] for word in words),
                offsets=tuple(example.offsets[word] for word in words),
                rationales=(),
                target=(),
            )
            remainders.append(remainder)
            tables[remainder] = left
    whole = tokenizer.tokenize
    tokenizer.tokenize = lru_cache(lambda each: tables[each] if each in tables else whole(each))
    return remainders


def _without(table: TokenTable, kept: Indices, removal: Removal) -> TokenTable:
    """Return a table in which the hidden words stay hidden, and the kept ones count from 0."""
    is_kept = np.isin(np.arange(table.words_seen), kept)
    # Words that share a token with a hidden one are now spelt alone, each as its own cluster.
    broken = np.isin(table.clusters, table.clusters[~is_kept])
    own, apart, old = is_kept[table.words], broken[table.words], table.roles
    roles = np.where((old == Role.ALONE) & apart, Role.PIECE, old)
    masked = (old == Role.MASK) & ~own & (removal == "mask")
    roles[masked] = Role.FIXED
    frame = (old == Role.FIXED) | (old == Role.EMPTY)
    stays = frame | masked | (own & ~((old == Role.PIECE) & apart))

    number = (np.cumsum(is_kept) - 1).clip(min=0)
    position = np.cumsum(stays & np.isin(roles, (Role.FIXED, Role.PIECE))) - 1
    slot_at = np.flatnonzero(np.isin(old, (Role.FIXED, Role.PIECE)))
    links = [(slot_at[at], word) for at, word in table.links if not broken[word]]
    links += [(at, table.words[at]) for at in np.flatnonzero(stays & apart & (old == Role.ALONE))]
    starts = (np.diff(table.clusters, prepend=-1) > 0) | broken
    return TokenTable(
        table.ids[stays],
        table.segments[stays],
        roles[stays],
        number[table.words[stays]],
        (np.cumsum(starts[is_kept]) - 1).astype(np.int64),
        np.array([(position[at], number[w]) for at, w in sorted(links)], np.int64).reshape(-1, 2),
    )
