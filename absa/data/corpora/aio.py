"""The .aio files of Kaljahi and Foster (2018): a word and I or O on each line."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from absa.base.errors import AbsaError
from absa.data.bad_rows import BadRow, short
from absa.data.files import numbered_lines, read_text
from absa.data.reader import Preview, Reader
from absa.data.reading import Reading, ReadOptions
from absa.data.words import overlapping, split_at_spaces
from absa.records import Example, Span

# Where the published files spell a word otherwise than SemEval's text.
_SPELT_IN_XML = {"-EMTCN01-": ":)", "can": "Can"}


def _recognises(file: Preview) -> bool:
    tagged = all(line.split()[1:] in (["I"], ["O"]) for line in file.lines or [""])
    return file.suffix == ".aio" or tagged


def _read(path: Path, options: ReadOptions) -> Reading:
    """One example a block, with a rationale but no aspect or label: those are in the XML."""
    reading = Reading()
    blocks: list[list[list[str]]] = [[]]
    for number, line in numbered_lines(read_text(path, options.encoding)):
        fields = line.split()
        if not fields:
            blocks.append([])
        elif len(fields) == 2 and fields[1] in ("I", "O"):
            blocks[-1].append(fields)
        else:
            problem = f"expected a word and I or O, not '{short(line)}'"
            reading.bad_rows.append(BadRow(f"line {number}", problem))
    for number, block in enumerate(filter(None, blocks), start=1):
        words = tuple(word for word, _ in block)
        text = " ".join(words)
        reading.examples.append(
            Example(
                id=str(number),
                text=text,
                words=words,
                offsets=split_at_spaces(text),
                rationales=(tuple(i for i, (_, tag) in enumerate(block) if tag == "I"),),
                domain=options.domain,
                sentence=str(number),
            )
        )
    return reading


def attach(opinions: Sequence[Example], blocks: Sequence[Example], path: Path) -> Reading:
    """Give each opinion its block's rationale and its block's words, as the paper does."""
    if len(blocks) != len(opinions):
        raise AbsaError(
            f"{path} has {len(blocks)} blocks for {len(opinions)} opinions. "
            "Check that it is the file for this domain and split."
        )
    attached = Reading()
    attached.counts["blocks"] = len(blocks)
    for opinion, block in zip(opinions, blocks, strict=True):
        offsets = _locate(block.words, opinion.text)
        if offsets is None:
            problem = (
                f"'{short(block.text)}' is not the text of opinion {opinion.id}, "
                f"'{short(opinion.text)}'"
            )
            hint = "Blocks follow the review ids sorted as strings."
            attached.bad_rows.append(BadRow(f"block {block.id}", problem, hint))
            continue
        target = {
            i for word in opinion.target for i in overlapping(offsets, *opinion.offsets[word])
        }
        attached.examples.append(
            replace(
                opinion,
                words=block.words,
                offsets=offsets,
                rationales=block.rationales,
                target=tuple(sorted(target)),
            )
        )
    return attached


def _locate(words: Sequence[str], text: str) -> tuple[Span, ...] | None:
    """The offsets of words that spell out the whole text, spaces aside; else None."""
    positions = [i for i, character in enumerate(text) if not character.isspace()]
    letters = "".join(text[i] for i in positions)
    offsets = []
    at = 0
    for word in words:
        spelling = word if letters.startswith(word, at) else _SPELT_IN_XML.get(word, word)
        if not letters.startswith(spelling, at):
            return None
        offsets.append((positions[at], positions[at + len(spelling) - 1] + 1))
        at += len(spelling)
    return tuple(offsets) if at == len(letters) else None


READER = Reader(_read, _recognises)
