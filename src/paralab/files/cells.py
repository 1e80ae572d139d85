"""A value as a cell of JSON or CSV, in which text stays text."""

import base64
import csv
import datetime
import io
import json
import math
import re
from collections.abc import Iterable, Mapping

# Where `str.splitlines` and some editors break a line.
LINE_BREAK = r"\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]"


def to_json(value: object) -> str:
    """Valid JSON on one line, for any value that a reader can give."""
    line = json.dumps(_plain(value), ensure_ascii=False, allow_nan=False)
    return re.sub(LINE_BREAK, lambda found: f"\\u{ord(found[0]):04x}", line)


def to_text(value: object) -> str:
    """A cell as text: nothing for a missing value, and JSON for a list or an object."""
    plain = _plain(value)
    return "" if plain is None else plain if isinstance(plain, str) else to_json(plain)


def _plain(value: object) -> object:
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return base64.b64encode(value).decode("ascii")
    return str(value)  # a decimal keeps all of its digits this way


def csv_line(values: Iterable[object], delimiter: str = ",") -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter).writerow(_inert(to_text(value)) for value in values)
    return line.getvalue()


def _inert(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    formula = re.match(r"[\t\r]|[\s\x00\ufeff]*[=+\-@＝＋－＠]", cell)
    number = re.fullmatch(r"-[0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+)?", cell)
    return f"'{cell}" if formula and not number else cell
