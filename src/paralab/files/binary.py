"""Parquet and xlsx. Their libraries are slow to import, so they load on first use."""

import logging
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from paralab.errors import InputError
from paralab.files.headers import Record, find_header, named_header, sample_of
from paralab.files.rows import Hints, Row, Table, find_column

MAX_XLSX_STRING_BYTES = 128 * 2**20
# Each of these is a zip archive, as a workbook is, and has a part that gives it away.
_OTHER_ARCHIVES = {
    "word/document.xml": "a Word document (.docx); save it as plain text",
    "ppt/presentation.xml": "a PowerPoint presentation (.pptx); save its text as plain text",
    "content.xml": "an OpenDocument file (.ods, .odt); save it as xlsx, CSV or plain text",
    "xl/workbook.bin": "a binary workbook (.xlsb); save it as xlsx or CSV",
}


def read_parquet(path: Path, name: str) -> Table:
    """Open a Parquet file. Cells keep their types."""
    import pyarrow.parquet as pq

    with _damage_reported(name, "Parquet"), path.open("rb") as file:
        columns = tuple(pq.ParquetFile(file).schema_arrow.names)
    if len(set(columns)) < len(columns):
        raise InputError(f"{name}: two columns have the same name; rename one")

    def rows() -> Iterator[Row]:
        with _damage_reported(name, "Parquet"), path.open("rb") as file:
            parquet = pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
            batches = parquet.iter_batches(batch_size=256, use_threads=False)
            records = (cells for batch in batches for cells in batch.to_pylist())
            for number, cells in enumerate(records, 1):
                yield Row(f"row {number}", cells)

    return Table(name, path, columns, rows, form="parquet")


def read_xlsx(path: Path, name: str, column: str | None, hints: Hints) -> Table:
    """Open the first visible sheet with a known header, or else the first with any cell."""
    with _workbook(path, name) as book:
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        samples = {s.title: sample_of(_records(s)) for s in visible}
    titles = [title for title, sample in samples.items() if sample]
    if not titles:
        raise InputError(f"{name}: the workbook is empty")
    title = max(titles, key=lambda title: _merit(samples[title], column))
    if len(titles) > 1:
        message = "%s has %d sheets; reading only %r"
        logging.getLogger("paralab").warning(message, name, len(titles), title)
    header = find_header(samples[title], column, hints, name)

    def rows() -> Iterator[Row]:
        with _workbook(path, name) as book:
            yield from header.rows(_records(book[title]), "row", hints.blank_tail)

    return Table(name, path, tuple(header.names.values()), rows, bool(header.record.number), "xlsx")


def _merit(sample: list[Record], column: str | None) -> int:
    if (header := named_header(sample, column)) is None:
        return 0
    return 2 if column and find_column(map(str, header.cells), column) else 1


@contextmanager
def _damage_reported(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # a damaged file makes these libraries raise almost anything
        cause = " ".join(str(error).split())[:120]
        raise InputError(f"{name}: not a readable {kind} file ({cause})") from error


@contextmanager
def _workbook(path: Path, name: str) -> Iterator[Any]:
    from openpyxl import load_workbook

    with _damage_reported(name, "xlsx"), path.open("rb") as file:
        parts = zipfile.ZipFile(file).infolist()
        names = {part.filename for part in parts}
        for part in names & _OTHER_ARCHIVES.keys():
            raise InputError(f"{name}: the file is {_OTHER_ARCHIVES[part]}")
        if "[Content_Types].xml" not in names:
            raise InputError(f"{name}: the file is a zip archive; unpack it first")
        # Sheets stream, but the table of strings that they share is held in memory.
        if sum(p.file_size for p in parts if "sharedStrings" in p.filename) > MAX_XLSX_STRING_BYTES:
            raise InputError(
                f"{name}: a workbook may hold {MAX_XLSX_STRING_BYTES // 2**20} MiB of text "
                "at most; save it as CSV, which has no limit"
            )
        with warnings.catch_warnings(action="ignore"):  # about styles and other unread parts
            book = load_workbook(file, read_only=True, data_only=True)
        try:
            yield book
        finally:
            book.close()


def _records(sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # some writers state a wrong size, which would cut rows off
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        # Excel stores the CR of a CRLF inside a cell as an escape.
        cells = [re.sub("(_x000D_|\r)\n?", "\n", v) if isinstance(v, str) else v for v in values]
        yield Record(number, cells)
