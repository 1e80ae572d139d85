"""`paralab augment`. For each row, the side file holds the cells that its paraphrases change."""

import json
from argparse import Namespace
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from paralab.cli import job
from paralab.cli.document import checking_keep
from paralab.cli.messages import note
from paralab.cli.output import open_file
from paralab.errors import InputError
from paralab.files.rows import Table
from paralab.files.writers import form_for, write_like
from paralab.training_set import TrainingSet

MAX_ROWS = 100_000  # they are held in memory, and would take days


def run(arguments: Namespace) -> None:
    with job.open_input(arguments) as (table, column):
        form, given = form_for(arguments.output, table), _read(table, column)

        def finish(draft: Path, found: Iterator[str]) -> None:
            rows = given.enlarged(map(json.loads, found))
            write_like(draft, form, table, rows, given.origin)
            note(given.summary(rows))

        with (
            checking_keep(table, column, arguments.keep),
            open_file(arguments.output, job.fingerprint(arguments, table, column), finish) as side,
        ):
            paraphrase = job.load_paraphraser(arguments)
            for batch in job.batches(table, side):
                found = given.reword([row.cells for row in batch], paraphrase)
                side.write(list(map(json.dumps, found)))


def _read(table: Table, column: str) -> TrainingSet:
    """A row whose cells can't be told apart has no labels to give, so it stops the command."""
    rows = list(islice(table.rows(), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise InputError(f"{table.name}: more than the limit of {MAX_ROWS:,} rows; split the file")
    if broken := next((row for row in rows if row.problem), None):
        raise InputError(f"{table.name}, {broken.place}: {broken.problem}")
    given = TrainingSet.of([row.cells for row in rows], column)
    problems = [(row.place, cause) for row in rows if (cause := given.problem(row.cells))]
    if len(problems) == len(rows):
        raise InputError(f"{table.name}: no text to paraphrase ({': '.join(problems[0])})")
    if given.tags:
        note(f"the column {given.tags!r} holds BIO tags, which will follow their words")
    for place, cause in problems:
        note(f"{place} gets no paraphrase: {cause}")
    return given
