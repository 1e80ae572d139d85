"""The parts of the manual that are written from `results/`, so that no figure is typed.

A page holds `<!-- headline qqp -->` ... `<!-- end -->`; what lies between is generated. The first
word names the kind of block, and the others say what it shows.
"""

import re
from collections.abc import Callable
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import headlines
import records
from paralab.files.storage import Row, read_record
from tables import markdown


def pages(root: Path) -> list[Path]:
    return [root / "README.md", *sorted((root / "docs").glob("*.md"))]


def refreshed(page: Path, root: Path) -> str:
    def fill(block: re.Match[str]) -> str:
        return f"{block[1]}\n{_KINDS[block[2]](root, *block[3].split())}\n<!-- end -->"

    pattern = rf"(<!-- ({'|'.join(_KINDS)})\b([-\w. ]*?) ?-->).*?<!-- end -->"
    return re.sub(pattern, fill, page.read_text(encoding="utf-8"), flags=re.S)


def _table(root: Path, section: str, stage: str, table: str, *only: str) -> str:
    """A stage's table, or the rows of it that are named by their first cell, with its origin."""
    if not (record := records.states(root).get((section, stage))):
        return f"*The stage `{stage}` of `{section}` has not been run.*"
    rows = headlines.Headline((section, stage), table, "", only).select(record)
    return f"{markdown(rows)}\n\n*Size: {records.origin(record)}.*"


def _at(root: Path, benchmark: str, path: str) -> Any:
    """The value under a key of a benchmark's file; `a.b` is the key `b` within `a`."""
    return reduce(getitem, path.split("."), read_record(root / "results" / f"{benchmark}.json"))


def _rows(root: Path, benchmark: str, *paths: str) -> str:
    """A row for the record under each key, or for each record in a list under it."""
    rows = []
    for path in paths:
        found = _at(root, benchmark, path)
        rows += found if isinstance(found, list) else [{"": f"`{path.split('.')[-1]}`"} | found]
    return markdown(rows)


def _values(root: Path, benchmark: str, *paths: str) -> str:
    """One row, with a column for each value under the keys."""
    values: Row = {}
    for path in paths:
        found = _at(root, benchmark, path)
        values |= found if isinstance(found, dict) else {path: found}
    return markdown([values])


def _decoders(root: Path, benchmark: str) -> str:
    at_five = _at(root, benchmark, "five_dictionaries.sentences_per_second")
    return markdown(
        [
            {
                "Decoder": f"`{name}`",
                "Processes × batch": "{processes} × {batch_size}".format(
                    **_at(root, benchmark, f"tuning.{name}")[0]
                ),
                "Sentences a second, 10 dictionaries": round(speed, 2),
                "5 dictionaries": round(at_five[name], 2),
            }
            for name, speed in _at(root, benchmark, "sentences_per_second").items()
        ]
    )


_KINDS: dict[str, Callable[..., str]] = {
    "headline": lambda root, name: headlines.in_markdown(name, root),
    "groups": lambda root: markdown(records.groups(root)),
    "table": _table,
    "rows": _rows,
    "values": _values,
    "decoders": _decoders,
}
