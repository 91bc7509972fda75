"""A reader recognises a file from a `Preview`, and records what it finds in a `Reading`."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from absa.base.terminal import one_line
from absa.data.checks import (
    MOST_CHARACTERS,
    MOST_WORDS,
    BadRow,
    BlankTextError,
    LongTextError,
    RowError,
    name_a_few,
    refuse,
    shortened,
)
from absa.data.files import numbered_lines, read_text, unpacked_name
from absa.records import Example, Indices

# The options that only some readers have a use for.
OPTIONAL = ("encoding", "sheet", "columns", "aspects")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    domain: str | None = None
    aspects: str = "all"
    sheet: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    label_map: Mapping[str, str] = field(default_factory=dict)


class TableRow(NamedTuple):
    """Holds the values of one row, line or item of a file."""

    unit: str
    number: int
    # Strings, numbers or None. The label, target and rationale may be lists.
    fields: Mapping[str, Any]
    # All the cells of a CSV file's row, with those that are not read.
    cells: Sequence[str] = ()
    # The values of the columns that hold no field, by their names.
    others: Mapping[str, Any] = {}

    @property
    def place(self) -> str:
        return f"{self.unit} {self.number}"


class Reading:
    """Collects a file's examples, and counts all that was read, left out or settled by a rule."""

    def __init__(self, name: str, options: ReadOptions) -> None:
        self.name = name
        self.options = options
        self.examples: list[Example] = []
        self.counts: Counter[str] = Counter()
        # How the file was understood, where a user may want to check that.
        self.notes: list[str] = []
        # The notes on what was left out, or read under an assumption.
        self.warnings: list[str] = []
        # For a table, the number of the row that each id comes from.
        self.rows: dict[str, int] = {}
        # For each column that holds no field, its value for each id. An audit slices by them.
        self.other_columns: dict[str, dict[str, str]] = {}
        # Labels and tags that the file has, though no example may end up with them.
        self.tags: set[str] = set()
        self.bad_rows: list[BadRow] = []
        self._place = ""
        self._flagged: dict[tuple[str, str], list[str]] = {}
        self._sentences: dict[str, str] = {}
        self._by_id: dict[str, tuple[str, set[tuple[str | None, Indices]]]] = {}

    @contextmanager
    def row(self, place: str) -> Iterator[None]:
        """Read one row. Reading goes on after a bad row, so that one message can list them all."""
        self._place = place
        try:
            yield
        except BlankTextError:
            self.flag("blank_texts_skipped")
        except LongTextError:
            limit = f"the limit is {MOST_WORDS:,} words and {MOST_CHARACTERS:,} characters"
            self.flag("long_texts_skipped", limit)
        except RowError as error:
            self.bad_rows.append(BadRow(place, error.problem, error.hint))

    def add_opinion(self, example: Example, row: TableRow, sentence: str = "") -> None:
        """Add a row's example. Rows may share an id if they are different opinions on one text.

        Unless the row names its `sentence`, that is the id of the first example with this text.
        """
        text, opinions = self._by_id.setdefault(example.id, (example.text, set()))
        name = f"{example.id}:{len(opinions) + 1}" if opinions else example.id
        opinion = (example.aspect, example.target)
        if text != example.text or opinion in opinions or name in self.rows:
            raise RowError(
                f"the id '{shortened(example.id)}' is used twice",
                f"Give each {row.unit} its own, or leave that column unread with --column id=",
            )
        opinions.add(opinion)
        self.rows[name] = row.number
        for column, value in row.others.items():
            if isinstance(value, str | int | float) and column.strip():
                self.other_columns.setdefault(column.strip(), {})[name] = str(value).strip()
        first = self._sentences.setdefault(example.text, name)
        self.counts["sentences"] = len(self._sentences)
        self.examples.append(replace(example, id=name, sentence=sentence or first))

    def add_sentence(self, opinions: Sequence[Example]) -> None:
        """Add the examples of a sentence that lists its opinions."""
        self.counts["sentences"] += 1
        if not opinions:
            self.flag("sentences_without_opinion", "they give no example")
        self.examples += opinions

    def warn(self, note: str) -> None:
        self.notes.append(one_line(note))
        self.warnings.append(one_line(note))

    def flag(self, kind: str, rule: str = "", *, place: str = "") -> None:
        """Count something that is left out or assumed, in the current row or at `place`."""
        self.counts[kind] += 1
        self._flagged.setdefault((kind, rule), []).append(place or self._place)

    def finish(self) -> None:
        """Refuse a file with bad rows. Otherwise give one warning for each kind of flag."""
        refuse(self.name, self.bad_rows)
        for (kind, rule), places in self._flagged.items():
            where = name_a_few(dict.fromkeys(places), 5)
            note = f"{kind.replace('_', ' ')}: {len(places):,} ({where})"
            self.warn(f"{note}; {rule}" if rule else note)
        self._flagged.clear()


@dataclass
class Preview:
    """Gives what the readers need in order to recognise a file."""

    path: Path
    options: ReadOptions

    @cached_property
    def name(self) -> PurePath:
        return self.path if self.path.is_dir() else unpacked_name(self.path)

    @property
    def suffix(self) -> str:
        return self.name.suffix.lower()

    @cached_property
    def content(self) -> str:
        """Return the text with bad bytes replaced, since XML may name an encoding of its own."""
        return read_text(self.path, self.options.encoding, errors="replace")

    @cached_property
    def lines(self) -> list[str]:
        """Return the first five lines, so that a title hides no format, or none for a CSV file."""
        if self.suffix == ".csv":
            return []
        top = numbered_lines(self.content[:10_000])
        return [line.strip() for _, line in top if line.strip()][:5]

    @property
    def last_cells(self) -> list[str]:
        return [line.rpartition("\t")[2] for line in self.lines if "\t" in line]

    @cached_property
    def is_json(self) -> bool:
        opens = re.match(r'\s*(\{\s*"|\[\s*\{|\[\s*\n\s*")', self.content) is not None
        return self.suffix in (".json", ".jsonl", ".ndjson") or (opens and self.suffix != ".csv")

    def json_has(self, *patterns: str) -> bool:
        return self.is_json and all(re.search(pattern, self.content) for pattern in patterns)


@dataclass(frozen=True)
class Reader:
    """Says how to recognise and read one format."""

    read: Callable[[Path, Reading], None]
    recognises: Callable[[Preview], bool] = lambda _: False
    # Those of `OPTIONAL` that it uses. Any other is refused.
    options: Collection[str] = ("encoding",)
    # For a file that gives labels and rationales to the texts of another.
    annotate: Callable[[Sequence[Example], Path, Reading], None] | None = None


class ReadingWarning(UserWarning):
    """Part of the input was left out, or read under an assumption."""


class Examples(list[Example]):
    """Holds examples, with the `notes` and `counts` that `absa convert` prints for them."""

    def __init__(
        self,
        examples: Iterable[Example] = (),
        notes: Iterable[str] = (),
        counts: Mapping[str, int] | None = None,
        other_columns: Mapping[str, Mapping[str, str]] | None = None,
    ) -> None:
        super().__init__(examples)
        self.notes = list(notes)
        self.counts = dict(counts or {})
        self.other_columns = dict(other_columns or {})

    @classmethod
    def of(cls, reading: Reading, name: str) -> "Examples":
        notes = _sentences(reading.notes, name)
        return cls(reading.examples, notes, reading.counts, reading.other_columns)

    @classmethod
    def like(cls, source: object, examples: Iterable[Example]) -> "Examples":
        """Return the examples with the notes, counts and columns of `source`, if it has any."""
        if isinstance(source, Examples):
            return cls(examples, source.notes, source.counts, source.other_columns)
        return cls(examples)


def issue_warnings(reading: Reading, stacklevel: int) -> None:
    for sentence in _sentences(reading.warnings, reading.name):
        warnings.warn(sentence, ReadingWarning, stacklevel=stacklevel + 1)


def _sentences(notes: Iterable[str], name: str) -> list[str]:
    return [f"{name}: {note}." for note in notes]
