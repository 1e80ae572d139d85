"""Rows as a whole file, in any form that the readers know."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from paralab.errors import InputError
from paralab.files.cells import csv_line, to_json, to_text
from paralab.files.rows import TEXT, Table

_ENDINGS = {".ndjson": "jsonl", ".tsv": "\t", ".tab": "\t", ".csv": ","}
_NAMED = ("jsonl", "json", "parquet", "xlsx")
Rows = Sequence[Mapping[str, object]]


def form_for(path: Path, like: Table) -> str:
    """The table's own form, unless the ending of `path` names another."""
    ending = path.suffix.lower()
    named = _ENDINGS.get(ending, ending[1:] if ending[1:] in _NAMED else like.form)
    form = like.form if ending == like.path.suffix.lower() else named
    if ending == ".xls" or (form in ("parquet", "xlsx") and form != like.form):
        raise InputError(f"{path}: cannot write {like.name} as {ending}; use .csv or .jsonl")
    return form


def write_like(path: Path, form: str, like: Table, rows: Rows, numbers: str) -> None:
    """With the columns of `like`, and a further one of `numbers`, for which text has no room."""
    columns = [*like.columns, numbers]
    lines = [[row.get(column) for column in columns] for row in rows]
    header: list[list[object]] = [[*columns]] if like.has_header or like.form == "text" else []
    if form == "parquet":
        import pyarrow as pa
        import pyarrow.parquet as pq

        schema = pq.read_schema(like.path).append(pa.field(numbers, pa.int64()))
        return pq.write_table(pa.Table.from_pylist(rows, schema), path)
    if form == "xlsx":
        return _write_workbook(path, header + lines)
    if form == "text":
        text = "".join(f"{to_text(row[TEXT])}\n" for row in rows)
    elif form == "jsonl":
        text = "".join(f"{to_json(row)}\n" for row in rows)
    elif form == "json":
        text = "[\n" + ",\n".join(map(to_json, rows)) + "\n]\n"
    else:
        with like.path.open("rb") as file:  # Excel needs the mark, and other programs trip over it
            mark = "\ufeff" * file.read(3).startswith((b"\xef\xbb\xbf", b"\xff\xfe"))
        text = mark + "".join(csv_line(line, form) for line in header + lines)
    path.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


def _write_workbook(path: Path, lines: Sequence[Sequence[object]]) -> None:
    from openpyxl import Workbook

    book = Workbook()
    for line in lines:
        book.active.append(line)
    for cell in (cell for line in book.active for cell in line if isinstance(cell.value, str)):
        cell.data_type = "s"  # or "=1+1" would be a formula
    book.save(path)
