"""JSON and JSON Lines."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from paralab.errors import InputError
from paralab.files.lines import read_lines
from paralab.files.rows import MAX_COLUMNS, TEXT, Row, Table, find_column

MAX_JSON_BYTES = 128 * 2**20  # COCO's training captions, the largest corpus, take 88 MiB


def read_json_lines(path: Path, name: str, encoding: str) -> Table:
    """Open a file with one JSON object, or one string, on each line."""

    def rows() -> Iterator[Row]:
        for line in read_lines(path, encoding):
            place = f"line {line.number}"
            if line.problem:
                yield Row(place, {}, line.problem, line.text)
            elif line.text.strip():
                try:
                    yield _row(place, _parse(line.text))
                except (ValueError, RecursionError) as error:
                    yield Row(place, {}, f"not valid JSON ({_cause(error)})", line.text)

    return _table(name, path, "jsonl", rows)


def read_json(path: Path, name: str, encoding: str, column: str | None) -> Table:
    """Open one JSON document. It has to be parsed whole, hence the limit on its size."""
    if path.stat().st_size > MAX_JSON_BYTES:
        raise InputError(
            f"{name}: a JSON document may have {MAX_JSON_BYTES // 2**20} MiB at most; "
            "save it as JSON Lines, which has no limit"
        )
    try:
        document = _parse(path.read_text(encoding=encoding).lstrip("\ufeff").rstrip("\x1a"))
    except (ValueError, RecursionError) as error:
        place = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"{name}{place}: not valid JSON ({_cause(error)})") from None
    items = _items(document, name, column)
    rows = [_row(f"item {number}", item) for number, item in enumerate(items, 1)]
    return _table(name, path, "json", lambda: iter(rows))


def is_json(text: str, kind: type) -> bool:
    """Whether the text is a whole JSON value of this type."""
    try:
        return isinstance(json.loads(text), kind)
    except (ValueError, RecursionError):
        return False


def _parse(text: str) -> object:
    # Not strict: a raw tab inside a string has only one reading.
    return json.loads(text, strict=False, object_pairs_hook=_without_repeats)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the key {repeated!r} occurs twice")
    return fields


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return "nested too deeply" if isinstance(error, RecursionError) else str(error)


def _row(place: str, item: object) -> Row:
    if isinstance(item, dict):
        return Row(place, item)
    if isinstance(item, str):
        return Row(place, {TEXT: item})
    return Row(place, {}, f"not a JSON object or string: {json.dumps(item)[:40]}")


def _items(document: object, name: str, column: str | None) -> list[object]:
    """The records of a document: a list, a list under a key, or a table stored by column."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if isinstance(document.get("annotations"), list) and "images" in document:  # COCO
        return list(document["annotations"])
    values = list(document.values())
    if values and all(isinstance(v, dict) and all(map(str.isdigit, v)) for v in values):  # pandas
        indices = dict.fromkeys(index for cells in values for index in cells)
        return [{key: cells.get(i) for key, cells in document.items()} for i in indices]
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    records = [key for key, value in lists.items() if isinstance(value[0], dict)]
    if isinstance(document.get(find_column(document, column or TEXT)), str):
        return [document]
    if len(records) > 1:
        raise InputError(f"{name}: several lists of records ({', '.join(records)}); keep one")
    if records:
        return lists[records[0]]
    if lists and len(lists) == len(document) and len(set(map(len, values))) == 1:
        return [dict(zip(lists, cells, strict=True)) for cells in zip(*values, strict=True)]
    return [document] if document else []


def _table(name: str, path: Path, form: str, rows: Callable[[], Iterator[Row]]) -> Table:
    """JSON has no header: the columns are all the keys, which takes a pass to collect."""
    columns: dict[str, None] = {}
    first = None
    for row in rows():
        first = first or row
        columns.update(dict.fromkeys(row.cells))
        if len(columns) > MAX_COLUMNS:
            raise InputError(f"{name}: more than the limit of {MAX_COLUMNS:,} different keys")
    if not columns:
        if first and first.problem:
            raise InputError(f"{name}, {first.place}: {first.problem}")
        raise InputError(f"{name}: the file has no rows")
    return Table(name, path, tuple(columns), rows, form=form)
