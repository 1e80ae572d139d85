"""What `paraphrase` and `augment` share: an input, taken through the paraphraser in batches."""

import hashlib
import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

import paralab
from paralab.cli.messages import note
from paralab.cli.output import Output, file_status
from paralab.errors import InputError
from paralab.files.readers import STANDARD_INPUT, Hints, Row, Table, open_table, text_column

BATCH_ROWS = 16
_SETTINGS = ("n", "change", "rank", "seed", "lang", "keep_entities", "tagger")
Paraphrase = Callable[[list[str]], Sequence[Mapping[str, Any]]]


@contextmanager
def open_input(arguments: Namespace) -> Iterator[tuple[Table, str]]:
    """The table of --input, and its column of text."""
    read = file_status(sys.stdin if arguments.input == STANDARD_INPUT else arguments.input)
    written = file_status(arguments.output or sys.stdout)
    if read and written and os.path.samestat(read, written):
        raise InputError(f"{arguments.input}: the output is the input file; name another")
    hints = Hints(arguments.encoding, arguments.delimiter, arguments.header)
    with open_table(arguments.input, arguments.column, hints) as table:
        column = text_column(table, arguments.column)
        if arguments.column is None and len(table.columns) > 1:
            note(f"paraphrasing the column {column!r}; --column chooses another")
        yield table, column


def load_paraphraser(arguments: Namespace) -> Paraphrase:
    settings = {name: getattr(arguments, name) for name in _SETTINGS}
    settings |= {"layout": arguments.layout} if arguments.layout else {}
    paraphraser = paralab.Paraphraser(arguments.model, **settings)
    paraphraser.load()
    return lambda texts: paraphraser(texts, keep=arguments.keep)


def batches(table: Table, output: Output) -> Iterator[list[Row]]:
    """The rows that the output lacks, with a progress bar on a terminal."""
    shown = sys.stderr.isatty()
    total = sum(1 for _ in table.rows()) if shown else None
    rows = islice(table.rows(), output.done, None)
    with tqdm(total=total, initial=output.done, unit="row", leave=False, disable=not shown) as bar:
        while batch := list(islice(rows, BATCH_ROWS)):
            yield batch
            bar.update(len(batch))


def fingerprint(arguments: Namespace, table: Table, column: str) -> str:
    """Changes with anything that could change a row of the output."""
    with table.path.open("rb") as file:
        content = hashlib.file_digest(file, "sha256").hexdigest()
    settings = [getattr(arguments, name) for name in (*_SETTINGS, "model", "keep", "format")]
    hints = [arguments.encoding, arguments.delimiter, arguments.header]
    settings += hints if hints != [None] * 3 else []  # side files without them stay valid
    settings += [arguments.layout] if arguments.layout else []
    if len(table.columns) == 1 and any(None in row.cells.values() for row in table.rows()):
        settings.append("empty cells")  # an older side file skipped them, and so is out of step
    # Training again leaves a model's name as it was. Hashing its weights would take too long.
    model_files = []
    for folder in filter(os.path.isdir, filter(None, (arguments.model, arguments.tagger))):
        for path in sorted(Path(folder).iterdir()):
            beside_output = path.name.startswith(arguments.output.name)
            if (status := file_status(path)) and not beside_output:
                model_files.append((path.name, status.st_size, status.st_mtime_ns))
    run = [paralab.__version__, content, arguments.texts, table.columns, column, settings]
    return hashlib.sha256(json.dumps([*run, model_files]).encode()).hexdigest()
