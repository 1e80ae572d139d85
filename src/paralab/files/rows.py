"""What every reader returns: a table of rows, and the way to its column of text."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from paralab.errors import InputError

TEXT = "text"  # the one column of a file that has no header
TEXT_COLUMNS = ("text", "source", "sentence", "question", "caption")
MAX_COLUMNS = 1_000
_OTHER_TEXTS = ("utterance", "message", "query", "prompt", "body", "content")
_REWORDED = "candidate|reference|paraphrase"
_TRANSLATED = "target|translation|output"
_TEXT_NAMES = "|".join([*TEXT_COLUMNS, *_OTHER_TEXTS, _REWORDED, _TRANSLATED])
TAG_NAMES = "id|refid|label|category|intent|isduplicate"


@dataclass(frozen=True)
class Hints:
    """What the caller knows about a file. What is None is worked out from the file."""

    encoding: str | None = None
    delimiter: str | None = None  # "" if a line is one cell
    header: int | None = None  # the header's line or row, from 1; 0 if there is none
    blank_tail: bool = False  # a lone column's empty cells count even after its last text


@dataclass(frozen=True)
class Row:
    """One record. `place` is where a user finds it: "line 7", "row 7" or "item 7"."""

    place: str
    cells: Mapping[str, object]
    problem: str | None = None
    line: str = ""  # as the file has it, if it could not be split into cells

    def as_written(self, column: str) -> object:
        """A bad row's text, or its whole line if a part of the text may be in another cell."""
        whole = self.cells.get(column) and column == list(self.cells)[-1]
        return self.line if self.line and not whole else self.cells.get(column)

    def text(self, column: str) -> tuple[str, str | None]:
        """The text in a column, and the reason why it cannot be used, if there is one."""
        value = self.cells.get(column)
        text = value if isinstance(value, str) else ""
        if self.problem:
            return text, self.problem
        if column not in self.cells:
            return "", f"no {column!r} field"
        if value is not None and not isinstance(value, str):
            return "", f"{column!r} is not text but {type(value).__name__} {str(value)[:40]!r}"
        if "\0" in text:
            return text, f"{column!r} holds a NUL character"
        if re.search("[\ud800-\udfff]", text):
            return text, f"{column!r} holds half of a Unicode surrogate pair"
        return text, None


@dataclass(frozen=True)
class Table:
    """An opened file. Each call of `rows` streams it again from the start."""

    name: str
    path: Path
    columns: tuple[str, ...]
    rows: Callable[[], Iterator[Row]]
    has_header: bool = True
    form: str = "text"  # or jsonl, json, parquet, xlsx, or the delimiter of its cells


def fold(name: object) -> str:
    """A column's name without what people vary: letter case, spaces and separators."""
    return re.sub(r"[\s_\-\ufeff\u200b]+", "", str(name)).casefold()


def is_known(name: object, column: str | None = None) -> bool:
    """Whether this is the column asked for, or a name that tables of text often have.

    A word may come before it, as in "customer message".
    """
    known = re.fullmatch(rf"({_TEXT_NAMES})s?\d*|{TAG_NAMES}", fold(name))
    known = known or re.fullmatch(rf"[^\W_]+[ _]({_TEXT_NAMES})s?", str(name).strip().casefold())
    return bool(known) or (column is not None and fold(name) == fold(column))


def find_column(columns: Iterable[str], *names: str) -> str | None:
    """The first of `names` that is among the columns, as the file spells it."""
    spelled = list(columns)
    for name in names:
        if name in spelled:
            return name
        for column in spelled:
            if fold(column) == fold(name):
                return column
    return None


def reference_columns(columns: Iterable[str]) -> list[str]:
    """`reference`, `references`, `Reference 2` and the like, but not `reference_id`."""
    return [column for column in columns if re.match("reference(?!id$)", fold(column))]


def text_column(
    table: Table, column: str | None = None, *, usual: Sequence[str] = TEXT_COLUMNS
) -> str:
    """The column to read: the one named, the one with a `usual` name, or the only one of text.

    With several equal choices this raises, rather than guess.
    """
    listed = ", ".join(map(repr, table.columns[:20]))
    if column is not None:
        found = find_column(table.columns, column)
        if found is None:
            has = f"its columns are {listed}" if table.has_header else "it has no header row"
            raise InputError(f"{table.name}: no column {column!r}; {has}")
    elif len(table.columns) == 1:
        if fold(table.columns[0]) in ("id", "label"):
            raise InputError(f"{table.name}: no column of text, only {listed}")
        return table.columns[0]
    elif not table.has_header:
        raise InputError(
            f"{table.name}: no header row; name one of {listed} with --column, "
            "the header's row with --header, or read whole lines with --delimiter none"
        )
    else:
        found = _only_text_column(table, usual)
        if found is None:
            raise InputError(
                f"{table.name}: cannot tell which column to read; name one with --column: {listed}"
            )
    if find_column(table.columns, f"{found} (2)"):
        raise InputError(f"{table.name}: two columns are called {found!r}; rename one")
    return found


def source_column(table: Table) -> str | None:
    """The column called "source", if a paraphrase's column shows that it holds the sentences."""
    paired = any(re.match(_REWORDED, fold(column)) for column in table.columns)
    return find_column(table.columns, "source") if paired else None


def _only_text_column(table: Table, usual: Sequence[str]) -> str | None:
    sample = list(islice(table.rows(), 100))
    # Sentences have spaces, or are written in a script without them; ids and tags have neither.
    words = re.compile(r"[^\W\d_]\S{0,40}\s+\S|[\u3040-\u9fff]{4}")
    prose = [c for c in table.columns if any(words.search(row.text(c)[0]) for row in sample)]
    named = [column for column in table.columns if fold(column) in usual]
    sure = [column for column in named if fold(column) != "source"]
    if sure != named and not source_column(table):  # "source" may say where a text is from
        sure = sure or [column for column in table.columns if fold(column) in _OTHER_TEXTS]
        named = _likely_sources(table, sample) + sure
    for choices in ([column for column in named if column in prose], sure, prose, named):
        if choices:
            return choices[0] if len(choices) == 1 else None
    return None


def _likely_sources(table: Table, sample: Sequence[Row]) -> list[str]:
    """The column "source", if it holds whole sentences, or has a target or only tags beside it."""
    source = str(find_column(table.columns, "source"))
    others = [fold(column) for column in table.columns if column != source]
    ended = sum(row.text(source)[0].rstrip().endswith(tuple(".?!。？！")) for row in sample)
    translated = any(re.match(_TRANSLATED, name) for name in others)
    alone = all(re.fullmatch(TAG_NAMES, name) for name in others)
    return [source] if ended > len(sample) / 2 or translated or alone else []
