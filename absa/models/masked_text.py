"""A text with some words hidden, for the models that take strings."""

from collections.abc import Iterator

import numpy as np
import regex

from absa.records import Example, Mask

# What is left of a text whose words are all deleted. Many models fail on an empty one.
UNKNOWN = "[UNK]"
_CHINESE = regex.compile(r"\p{Han}")
_SPACE = regex.compile(r"\s")


def masked_texts(example: Example, masks: Mask, mask_token: str | None) -> Iterator[str]:
    """The text as written, less its hidden words. Closing a gap never joins two words into one."""
    text, count = example.text, len(example.offsets)
    starts, ends = np.array(example.offsets).T
    # Entries past `count` are the same words, masked.
    written = [text[start:end] for start, end in example.offsets] + [mask_token or " "] * count
    gaps = [text[end:start] for end, start in zip([0, *ends], starts, strict=False)] * 2
    bare, spaced, as_written = (
        np.array([gap + word for gap, word in zip(before, written, strict=True)], dtype=object)
        for before in ([""] * len(gaps), [" "] * len(gaps), gaps)
    )
    forms = np.stack([bare, spaced, as_written])
    opens_chinese = np.array([bool(_CHINESE.match(word[:1])) for word in written])
    closes_chinese = np.array([bool(_CHINESE.match(word[-1:])) for word in written])
    spaces = [match.start() for match in _SPACE.finditer(text)]
    spaces_to_start, spaces_to_end = np.searchsorted(spaces, np.stack([starts, ends]))
    for keep in masks:
        shown = np.flatnonzero(keep) if mask_token is None else np.arange(count)
        entries = shown + count * ~keep[shown]
        before, word = shown[:-1], shown[1:]
        # Chinese is written without spaces, so none is put in.
        tight = closes_chinese[entries[:-1]] | opens_chinese[entries[1:]]
        tight &= spaces_to_end[before] == spaces_to_start[word]
        untouched = (word == before + 1) & keep[before] & keep[word]
        form = np.zeros(len(shown), dtype=np.int64)
        form[1:] = np.where(untouched, 2, ~tight)
        words = "".join(forms[form, entries].tolist())
        yield gaps[0] + words + text[ends[-1] :] if words.strip() else UNKNOWN
