"""CSV and TSV, with whichever delimiter and quoting the file turns out to have."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from paralab.errors import InputError
from paralab.files.headers import Record, filled, find_header, kind, named_header, sample_of
from paralab.files.lines import MAX_ROW_CHARACTERS, TOO_LONG, Line, read_lines
from paralab.files.rows import TEXT_COLUMNS, Hints, Row, Table, fold, is_known

_DELIMITERS = "\t,;|"
_ONE_COLUMN = "\x1f"  # occurs in no text, so that the commas of a lone column stay in it
_SENTENCE = r"[.?!:。？！]\W*$|(\S+\s+){9}"
_LIST_ITEM = r"\s*([^\w\s]|\w{1,12}[.):])\t"  # a tab after "•" or "1.", as Word writes lists
_MARKDOWN_RULE = r"(?=.*\|)(?=.*-)[\s:|-]+"
_GLUE = {"id", "question1"}
_FENCE = r"```\w*\s*"
_EXCEL_HINT = r'"?sep=(.)"?[,;\t]*'


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    padded: bool = False  # a space follows each delimiter
    unquoted: bool = False  # quotation marks are text, as in GLUE
    width: int = 0  # fields in a row; 0 until the header is known


def read_delimited(path: Path, name: str, encoding: str, column: str | None, hints: Hints) -> Table:
    """Open a CSV or TSV file. Every cell is text."""
    head = list(islice(read_lines(path, encoding), 500))
    stated = re.fullmatch(_EXCEL_HINT, head[0].text) if head else None
    fenced = bool(head and re.fullmatch(_FENCE, head[0].text))  # as pasted from a chat or a page
    delimiter = hints.delimiter
    if delimiter is None:
        delimiter = stated[1] if stated else _choose_delimiter(head, column)
    dialect = _Dialect(delimiter or _ONE_COLUMN)

    def records() -> Iterator[Record]:
        found = _records(islice(read_lines(path, encoding), bool(stated), None), dialect)
        return (record for record in found if not (fenced and re.fullmatch(_FENCE, record.line)))

    if not (sample := sample_of(records())):
        raise InputError(f"{name}: the file is empty, or has no row that can be read")
    header = find_header(sample, column, hints, name)
    top, width = header.record, max(header.names) + 1
    glue = delimiter == "\t" and '"' not in top.line and set(map(fold, top.cells)) >= _GLUE
    padded = f"{dialect.delimiter} " in top.line
    dialect = _Dialect(dialect.delimiter, padded, glue, len(top.cells) or width)
    body = [record for record in sample if record.number > top.number and len(record.cells) > 1]
    starts = {kind(cell) for record in body for cell in filled(record.cells[:1])}
    if fold(header.names.get(0)) in TEXT_COLUMNS:
        starts.add("phrase")

    def rows() -> Iterator[Row]:
        fitted = (_fitted(record, width, dialect.delimiter, starts) for record in records())
        return header.rows(fitted, "line", hints.blank_tail)

    form = dialect.delimiter.replace(_ONE_COLUMN, ",")
    return Table(name, path, tuple(header.names.values()), rows, bool(top.number), form)


def is_table(head: Sequence[Line], name: str) -> bool:
    """Whether a file with no telling name is a table, and not prose that holds one."""
    delimiter = _choose_delimiter(head, None)
    sample = sample_of(_records(head, _Dialect(delimiter)))
    top = named_header(sample, None)
    if top is None:  # a spreadsheet saves text with tabs
        tabbed = [r for r in sample if len(filled(r.cells)) > 1 and delimiter == "\t"]
        if all(re.match(_LIST_ITEM, record.line) for record in tabbed):
            return False
        top = tabbed[0]
    # "Next, question" may be prose, so a space after the delimiter takes two known names.
    padded = delimiter != "\t" and f"{delimiter} " in top.line
    markdown = top.line[0] == "|" or any(re.fullmatch(_MARKDOWN_RULE, r.line) for r in sample)
    if markdown or (padded and sum(map(is_known, top.cells)) < 2):
        return False
    above = [r.line for r in sample if r.number < top.number and filled(r.cells[-1:])]
    title = len(above) <= 3 and not any(re.search(_SENTENCE, line[-200:]) for line in above)
    clause = r'[^\d,"]*, ' if delimiter == "," and not padded else "(?!)"  # as in "Well, no."
    rows = [
        len(r.cells) > 1 and not re.match(clause, r.line) for r in sample[sample.index(top) + 1 :]
    ]
    prose = rows.count(False) + (0 if title else len(above))
    if rows.count(True) <= prose:
        return False
    if prose:
        flag = "tab" if delimiter == "\t" else repr(delimiter)
        raise InputError(
            f"{name}: cannot tell whether this is a table, from line {top.number}, or prose; "
            f"use --delimiter {flag} for a table, or --delimiter none to read every line"
        )
    return True


def _choose_delimiter(head: Sequence[Line], column: str | None) -> str:
    """The delimiter that shows a known header, or else the one that gives rows of one width."""
    merits: dict[str, tuple[int, float]] = {}
    for delimiter in _ONE_COLUMN + _DELIMITERS:
        if not (sample := sample_of(_records(head, _Dialect(delimiter)))):
            continue
        header = named_header(sample, column)
        width, count = Counter(len(record.cells) for record in sample).most_common(1)[0]
        regular = count / len(sample)
        # In sentences a space follows every comma; between fields it seldom does.
        prose = all(str(cell).startswith(" ") for record in sample for cell in record.cells[1:])
        below = [len(r.cells) for r in sample if header and r.number > header.number]
        if header and len(header.cells) > 1 and (header is sample[0] or max(below, default=2) > 1):
            merits[delimiter] = (3, regular)
        elif delimiter == _ONE_COLUMN:
            merits[delimiter] = (2 if header else 0, 0)
        elif width > 1 and (regular > 0.5 or len(sample[0].cells) == width) and not prose:
            merits[delimiter] = (1, regular)
    return max(merits, key=lambda delimiter: merits[delimiter], default=_ONE_COLUMN)


def _records(lines: Iterable[Line], dialect: _Dialect) -> Iterator[Record]:
    """Parse with `csv`, but take back the lines that a stray quotation mark swallowed."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    source = iter(lines)
    waiting: deque[Line] = deque()

    def feed(taken: list[Line]) -> Iterator[str]:
        size = len(taken[0].text)
        yield taken[0].text + "\n"
        while line := waiting.popleft() if waiting else next(source, None):
            taken.append(line)
            size += len(line.text) + 1
            if size > MAX_ROW_CHARACTERS:
                raise csv.Error(TOO_LONG)
            yield line.text + "\n"

    while first := waiting.popleft() if waiting else next(source, None):
        taken = [first]
        reader = csv.reader(
            feed(taken), delimiter=dialect.delimiter, skipinitialspace=dialect.padded, strict=True
        )
        try:
            cells: list[str] | None = next(reader)
        except csv.Error:
            cells = None
        if cells is not None and _quoting_holds(cells, taken, dialect):
            problem = next((line.problem for line in taken if line.problem), None)
            yield Record(first.number, cells, problem, "\n".join(line.text for line in taken))
            continue
        waiting.extendleft(reversed(taken[1:]))
        # Tab-separated and one-column files are often written with no quoting at all.
        literal = dialect.delimiter in ("\t", _ONE_COLUMN)
        problem = None if literal else "a quotation mark is not closed, or not doubled"
        cells = first.text.split(dialect.delimiter)
        yield Record(first.number, cells, first.problem or problem, first.text)


def _quoting_holds(cells: list[str], taken: list[Line], dialect: _Dialect) -> bool:
    whole_rows = all(len(line.text.split(dialect.delimiter)) == dialect.width for line in taken)
    if len(taken) == 1:
        # Quora's own TSV has GLUE's header but is quoted, which its doubled marks give away.
        return not (dialect.unquoted and whole_rows and '""' not in taken[0].text)
    if dialect.delimiter == "\t" and whole_rows:
        return False
    # A row may leave out empty cells, but then no line of it may be a row of its own.
    widest = max(line.text.count(dialect.delimiter) + 1 for line in taken[1:])
    return dialect.width in (0, len(cells)) or max(len(cells), widest) < dialect.width


def _fitted(record: Record, width: int, delimiter: str, starts: set[str]) -> Record:
    """Empty cells at the end may be left out. The last column holds on to any that are too many.

    `starts` are the kinds of cell that the first column holds.
    """
    if len(record.cells) == width:
        return record
    cells, problem = list(record.cells), None
    if filled(cells[width:]):
        problem = (
            f"{len(cells)} fields where the table has {width}; quote a text with {delimiter!r}"
        )
        cells[width - 1 :] = [delimiter.join(map(str, cells[width - 1 :]))]
    elif len(cells) == 1 and filled(cells) and starts and not starts & {"phrase", kind(cells[0])}:
        problem = f"1 field where the table has {width}"  # a stray text is not an id
    cells += [""] * (width - len(cells))
    return Record(record.number, cells, record.problem or problem, record.line)
