"""The tables of the docs, written from `results/` so that no figure is copied by hand.

A page holds `<!-- scores qqp -->` ... `<!-- end -->`; what lies between is generated. The first
word names the table, the second its place in `results/`, and any others the rows or keys to show.
"""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any

from paralab.files.storage import digest, read_record
from paralab.scorers.tally import MAIN, as_stored
from paralab.study.fingerprint import fingerprint
from paralab.study.names import in_words
from paralab.study.pipelines import published
from paralab.study.views import cell

OVERLAP = ("bert_ibleu_raw", "bleu", "ibleu", "ibleu_paper", "rouge1", "rouge2", "rougeL")


def pages(root: Path) -> list[Path]:
    return [root / "README.md", *sorted((root / "docs").glob("*.md"))]


def refreshed(page: Path, root: Path) -> str:
    def fill(block: re.Match[str]) -> str:
        table = _TABLES[block["kind"]](root / "results" / block["study"], block["only"].split())
        return f"{block['head']}\n{table}\n<!-- end -->"

    head = rf"(?P<head><!-- (?P<kind>{'|'.join(_TABLES)}) (?P<study>\w+)(?P<only>[-\w. ]*?) ?-->)"
    return re.sub(f"{head}.*?<!-- end -->", fill, page.read_text(encoding="utf-8"), flags=re.S)


def _markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def _with_interval(value: float, low: float, high: float, sign: str = "") -> str:
    return f"{value:{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})"


def _main(folder: Path) -> list[str]:
    return as_stored(MAIN, next(iter(_read(folder / "metrics.json").values())))


def _scores(folder: Path, only: list[str]) -> str:
    totals, intervals = _read(folder / "metrics.json"), _read(folder / "intervals.json")
    main = _main(folder)
    rows = (
        [
            f"{in_words(name)} (`{name}`)",
            *(_with_interval(totals[name][m], *intervals[name][m]) for m in main),
        ]
        for name in only or totals
    )
    return _markdown(["System", *(f"`{m}`" for m in main)], rows)


def _overlap(folder: Path, only: list[str]) -> str:
    totals = _read(folder / "metrics.json")
    rows = ([f"`{n}`", *(f"{totals[n][m]:.1f}" for m in OVERLAP)] for n in only or totals)
    return _markdown(["System", *(f"`{m}`" for m in OVERLAP)], rows)


def _extras(folder: Path, only: list[str]) -> str:
    """The metrics that only some systems have."""
    intervals, totals = _read(folder / "intervals.json"), _read(folder / "metrics.json")
    rows = (
        [f"`{name}`", f"`{metric}`", _with_interval(totals[name][metric], *ends)]
        for name in only or totals
        for metric, ends in intervals[name].items()
        if metric not in (*_main(folder), *OVERLAP)
    )
    return _markdown(["System", "Metric", "Value"], rows)


def _gains(folder: Path, only: list[str]) -> str:
    main = _main(folder)
    rows = (
        [
            f"`{step}`",
            *(
                _with_interval(own[m]["difference"], own[m]["low"], own[m]["high"], "+")
                for m in main
            ),
        ]
        for step, own in _read(folder / "gains.json").items()
    )
    return _markdown(["Step", *(f"`{m}`" for m in main)], rows)


def _stages(folder: Path, only: list[str]) -> str:
    rows = []
    for name, record in read_record(folder / "run.json")["stages"].items():
        facts = record | record.get("sizes", {})
        counted = ("train", "test", "sources", "pairs", "steps", "tagged", "plain")
        size = ", ".join(f"{key} {facts[key]:,}" for key in counted if key in facts)
        rows.append([f"`{name}`", size, f"{record['seconds']:,}", _commit(record)])
    return _markdown(["Stage", "Size", "Seconds", "Commit"], rows)


def _at(benchmark: Path, path: str) -> Any:
    """The value under a key of a benchmark's file; `a.b` is the key `b` within `a`."""
    return reduce(getitem, path.split("."), read_record(benchmark.with_suffix(".json")))


def _rows(benchmark: Path, paths: list[str]) -> str:
    """A row for the record under each key, or for each record in a list under it."""
    rows = []
    for path in paths:
        found = _at(benchmark, path)
        rows += found if isinstance(found, list) else [{"": f"`{path.split('.')[-1]}`"} | found]
    header = [key and f"`{key}`" for key in rows[0]]
    return _markdown(header, ([*map(cell, row.values())] for row in rows))


def _values(benchmark: Path, paths: list[str]) -> str:
    """One row, with a column for each value under the keys."""
    values: dict[str, Any] = {}
    for path in paths:
        found = _at(benchmark, path)
        values |= found if isinstance(found, dict) else {path: found}
    return _markdown([f"`{key}`" for key in values], [[*map(str, values.values())]])


def _decoders(benchmark: Path, only: list[str]) -> str:
    record, rows = read_record(benchmark.with_suffix(".json")), []
    for decoder in only or record["sentences_per_second"]:
        best = record["tuning"][decoder][0]
        rows.append([f"`{decoder}`", f"{best['processes']} × {best['batch_size']}"])
        for speeds in (r["sentences_per_second"] for r in (record, record["five_dictionaries"])):
            rows[-1].append(f"{speeds[decoder]:.2f}")
    header = ["Decoder", "Processes × batch", "Sentences a second, 10 dictionaries"]
    return _markdown([*header, "5 dictionaries"], rows)


def _experiment(folder: Path, names: list[str]) -> str:
    """A table of one experiment: its name, the table's, and then any rows, by their first cell."""
    name, table, *only = names
    rows = read_record(folder / name / "result.json")["tables"][table]
    if only:
        named = {next(iter(row.values())): row for row in rows}
        rows = [named[first] for first in only]
    lines = [[*rows[0]], *([*map(cell, row.values())] for row in rows)]
    header, *body = ([re.sub(r"\b\w+_\w+\b", r"`\g<0>`", text) for text in own] for own in lines)
    return _markdown(header, body)


@cache
def states(root: Path) -> dict[tuple[str, str], dict[str, Any]]:
    """The record of each published stage that has been run, and whether it is `current`."""
    found = {}
    for key, step in published(root).items():
        if (file := root / "results" / step.writes[0]).is_file():
            record = read_record(file)
            record = record["stages"]["evaluate"] if "stages" in record else record
            current = record.get("fingerprint") == digest(fingerprint(*key, root))
            found[key] = record | {"current": current}
    return found


def _state(record: dict[str, Any]) -> str:
    return "current" if record["current"] else "older than the code"


def overview(root: Path) -> str:
    rows = (
        [f"`{section}`", f"`{name}`", _commit(record), _state(record)]
        for (section, name), record in states(root).items()
    )
    return _markdown(["Study", "Stage", "Commit", "State"], rows)


def _runs(folder: Path, only: list[str]) -> str:
    """The size and origin of every stage of a suite."""
    rows = (
        [f"`{name}`", own.get("size", "–"), str(own["seed"]), _commit(own), _state(own)]
        for (section, name), own in states(folder.parents[1]).items()
        if section == folder.name
    )
    return _markdown(["Experiment", "Size", "Seed", "Commit", "State"], rows)


def _origin(folder: Path, only: list[str]) -> str:
    """A line to stand under a table: the commit that made a stage's result, and its state."""
    [name] = only or ["evaluate"]
    record = states(folder.parents[1])[folder.name, name]
    return f"*Made at commit {_commit(record)}; {_state(record)}.*"


def _commit(record: dict[str, Any]) -> str:
    return "`" + re.sub(r"^(\w{7})\w+", r"\1", record["commit"] or "unknown") + "`"


_TABLES = {
    "table": _experiment,
    "runs": _runs,
    "origin": _origin,
    "rows": _rows,
    "values": _values,
    "decoders": _decoders,
    "scores": _scores,
    "overlap": _overlap,
    "extras": _extras,
    "gains": _gains,
    "stages": _stages,
}
