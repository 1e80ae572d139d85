"""`paralab paraphrase`. All that can be checked without a model is checked before one loads."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from paralab import tagging
from paralab.cli import job
from paralab.cli.document import Rewritten, as_document, checking_keep
from paralab.cli.formats import Csv, Format, JsonLines, Result, Text
from paralab.cli.job import Paraphrase
from paralab.cli.messages import note
from paralab.cli.output import Output, file_status, open_output
from paralab.errors import InputError
from paralab.files.cells import to_text
from paralab.files.rows import TEXT, Row, Table


def run(arguments: Namespace) -> None:
    with _open_input(arguments) as (table, column):
        table, document = as_document(table, arguments)
        form = document or _format(arguments, [name for name in table.columns if name != column])
        fingerprint = job.fingerprint(arguments, table, column) if arguments.output else ""
        with (
            checking_keep(table, column, arguments.keep),
            open_output(arguments.output, form.header(), fingerprint) as output,
        ):
            _write_rows(table, column, job.load_paraphraser(arguments), form, output)


def _write_rows(
    table: Table, column: str, paraphrase: Paraphrase, form: Format, output: Output
) -> None:
    noted = 0
    for batch in job.batches(table, output):
        pairs = list(zip(batch, _results(batch, column, paraphrase), strict=True))
        lines = [form.row(i, r, row.cells) for i, (row, r) in enumerate(pairs, output.done + 1)]
        with tqdm.external_write_mode():
            output.write(lines)
        for row, result in pairs:
            text, problem = row.text(column)
            # Only the text format has no place for notes. A blank line needs no remark.
            plain = isinstance(form, Text | Rewritten)
            if problem or (result["note"] and text.strip() and plain):
                note(f"{row.place}: {problem or result['note']}")
            elif result["note"] and text.strip():
                noted += 1
    if noted:
        note(f"{noted:,} row(s) have a note from the paraphraser; see `note` in the output")


def _results(batch: Sequence[Row], column: str, paraphrase: Paraphrase) -> list[Result]:
    """A result for every row. One that could not be read never reaches the model."""
    read = [row.text(column) for row in batch]
    texts = [text for text, problem in read if not problem]
    answers = iter(paraphrase(texts) if texts else [])
    return [
        {
            "source": to_text(row.as_written(column)),
            "paraphrases": [],
            "note": f"{row.place}: {problem}",
        }
        if problem
        else next(answers)
        for row, (_, problem) in zip(batch, read, strict=True)
    ]


@contextmanager
def _open_input(arguments: Namespace) -> Iterator[tuple[Table, str]]:
    if arguments.input is None:
        yield _table_of_texts(arguments.texts), TEXT
        return
    with job.open_input(arguments) as (table, column):
        cause = None
        for row in table.rows():
            text, problem = row.text(column)
            if text.strip() and not problem:
                break
            cause = cause or (problem and f"{row.place}: {problem}")
        else:
            raise InputError(
                f"{table.name}: no text to paraphrase ({cause or 'all rows are empty'})"
            )
        yield table, column


def _table_of_texts(texts: Sequence[str]) -> Table:
    rows = [Row(f"text {number}", {TEXT: text}) for number, text in enumerate(texts, 1)]
    for row, text in zip(rows, texts, strict=True):
        try:
            tagging.parse(text)
        except InputError as error:
            raise InputError(f"{row.place}: {error}") from None
        if os.path.isfile(text):
            note(f"{text} is taken as text; to read that file, use --input")
    return Table("the arguments", Path(os.devnull), (TEXT,), lambda: iter(rows), has_header=False)


def _format(arguments: Namespace, carried: Sequence[str]) -> Format:
    if arguments.format == "jsonl":
        return JsonLines(carried)
    if arguments.format == "csv":
        # Excel needs the mark in a file; the next program in a pipe would trip over it.
        return Csv(carried, arguments.n, mark=bool(arguments.output or file_status(sys.stdout)))
    return Text(
        numbered=arguments.n > 1 and len(arguments.texts) != 1,
        one_line=arguments.input is not None,
        colour=not arguments.output and sys.stdout.isatty() and not os.environ.get("NO_COLOR"),
    )
