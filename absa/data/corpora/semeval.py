"""Read the XML of SemEval 2014 to 2016, and the .aio files of Kaljahi and Foster (2018) for it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from absa.base.errors import AbsaError
from absa.data.checks import BadRow, RowError, new_example, shortened
from absa.data.files import numbered_lines, read_bytes, read_text
from absa.data.reading import Preview, Reader, Reading
from absa.data.tabular.spans import span_of
from absa.data.words import find_phrase, fold, nearest, overlapping, split_at_spaces
from absa.records import Example, Indices, Span

# Where the published .aio files spell a word otherwise than SemEval's text.
_SPELT_IN_XML = {"-EMTCN01-": ":)", "can": "Can"}


def _is_xml(file: Preview) -> bool:
    # The name is not enough: a.xml.csv and a.xml.seg are not XML, and a.xml.gold is.
    opening = r"<" if ".xml" in file.name.name.lower() else r"<(\?xml|sentences>|Reviews>)"
    return file.suffix == ".xml" or re.match(rf"\s*{opening}", file.content) is not None


def _read_xml(path: Path, reading: Reading) -> None:
    """Add an example for each opinion, in the order that .aio files follow."""
    root = _parse(path, reading.options.encoding)
    if root.find("Review/Opinions") is not None:
        raise AbsaError(f"{path} has opinions on whole reviews. Use the subtask 1 (SB1) file.")
    seen = set()
    numbered = enumerate(root.iter("sentence"), start=1)
    for number, element in sorted(numbered, key=lambda pair: _order(pair[1])):
        name = element.get("id") or str(number)
        with reading.row(f"sentence {name}"):
            if name in seen:
                raise RowError("its id is used twice", "Give each sentence its own, or none.")
            seen.add(name)
            sentence = new_example(name, element.findtext("text") or "")
            reading.add_sentence(list(_opinions(element, sentence, reading)))


def _parse(path: Path, encoding: str | None) -> Element:
    try:
        root: Element = ElementTree.fromstring(
            read_text(path, encoding) if encoding else read_bytes(path)
        )
    except DefusedXmlException as error:
        raise AbsaError(f"{path} declares XML entities, which are refused. Remove them.") from error
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise AbsaError(f"{path} is not well-formed XML: {error}.") from error
    return root


def _order(sentence: Element) -> tuple[str, int]:
    """Sort by review as a string, then by number. The ids of 2014 keep their order."""
    review, colon, number = sentence.get("id", "").rpartition(":")
    return (review, int(number)) if colon and number.isdecimal() else ("", 0)


def _opinions(element: Element, sentence: Example, reading: Reading) -> Iterator[Example]:
    unwanted = {"terms": "aspectCategory", "categories": "aspectTerm"}.get(reading.options.aspects)
    tags = ("Opinion", "aspectTerm", "aspectCategory")
    for index, opinion in enumerate(node for node in element.iter() if node.tag in tags):
        if opinion.tag == unwanted:
            reading.counts["opinions_of_other_subtask"] += 1
            continue
        target = _quoted(opinion, "target", sentence, reading)
        phrase = _quoted(opinion, "opinion_phrase", sentence, reading)
        yield replace(
            sentence,
            id=f"{sentence.id}:{index}",
            aspect=opinion.get("category") or opinion.get("term"),
            label=opinion.get("polarity") or None,
            rationales=(phrase,) if phrase else (),
            target=target,
        )


def _quoted(opinion: Element, name: str, sentence: Example, reading: Reading) -> Indices:
    """Find the words that an attribute quotes. NAME_from and NAME_to may be their offsets."""
    quote, span = opinion.get(name), (opinion.get(f"{name}_from"), opinion.get(f"{name}_to"))
    if name == "target":
        quote = quote or opinion.get("term")
        span = opinion.get("from", span[0]), opinion.get("to", span[1])
    if not quote or quote == "NULL":
        return ()
    start, end = span_of(*span) or (0, 0)
    # The quote shows whether the end is included.
    for stop in (end, end + 1):
        if start >= 0 and fold(sentence.text[start:stop]) == fold(quote):
            return overlapping(sentence.offsets, start, stop)
    places = find_phrase(sentence.words, quote)
    reading.flag(f"{name}s_with_wrong_offsets" if places else f"{name}s_not_found")
    return nearest(places, overlapping(sentence.offsets, start, end)) if places else ()


def _is_aio(file: Preview) -> bool:
    tagged = all(line.split()[1:] in (["I"], ["O"]) for line in file.lines or [""])
    return file.suffix == ".aio" or tagged


def _read_aio(path: Path, reading: Reading) -> None:
    """Add an example for each block, with a rationale. Its aspect and label are in the XML."""
    blocks: list[list[list[str]]] = [[]]
    for number, line in numbered_lines(read_text(path, reading.options.encoding)):
        fields = line.split()
        if not fields:
            blocks.append([])
        elif len(fields) == 2 and fields[1] in ("I", "O"):
            blocks[-1].append(fields)
        else:
            problem = f"expected a word and I or O, not '{shortened(line)}'"
            reading.bad_rows.append(BadRow(f"line {number}", problem))
    for number, block in enumerate(filter(None, blocks), start=1):
        with reading.row(f"block {number}"):
            example = new_example(str(number), " ".join(word for word, _ in block), split_at_spaces)
            marked = tuple(index for index, (_, tag) in enumerate(block) if tag == "I")
            reading.examples.append(replace(example, rationales=(marked,)))


def attach_blocks(opinions: Sequence[Example], blocks: Sequence[Example], reading: Reading) -> None:
    """Give each opinion its block's rationale and its block's words, as the paper does."""
    if len(blocks) != len(opinions):
        raise AbsaError(
            f"{reading.name} has {len(blocks)} blocks for {len(opinions)} opinions. "
            "Check that it is the file for this domain and split."
        )
    reading.counts["blocks"] = len(blocks)
    for opinion, block in zip(opinions, blocks, strict=True):
        offsets = _locate(block.words, opinion.text)
        if offsets is None:
            problem = (
                f"'{shortened(block.text)}' is not the text of opinion {opinion.id}, "
                f"'{shortened(opinion.text)}'"
            )
            hint = "Blocks follow the review ids sorted as strings."
            reading.bad_rows.append(BadRow(f"block {block.id}", problem, hint))
            continue
        target = {
            i for word in opinion.target for i in overlapping(offsets, *opinion.offsets[word])
        }
        reading.examples.append(
            replace(
                opinion,
                words=block.words,
                offsets=offsets,
                rationales=block.rationales,
                target=tuple(sorted(target)),
            )
        )


def _locate(words: Sequence[str], text: str) -> tuple[Span, ...] | None:
    """Return the offsets of the words, or None unless they spell the whole text, spaces aside."""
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


XML = Reader(_read_xml, _is_xml, options=("encoding", "aspects"))
AIO = Reader(_read_aio, _is_aio)
