"""What the report knows of each stage: its record, its tables, and whether it is current."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from paralab.files.storage import Row, digest, read_record
from paralab.scorers.tally import MAIN, as_stored
from paralab.study.figures import load_scores
from paralab.study.fingerprint import fingerprint
from paralab.study.params import SUITES
from paralab.study.pipelines import published

Key = tuple[str, str]  # section and stage
OVERLAP = ("bert_ibleu_raw", "bleu", "ibleu", "ibleu_paper", "rouge1", "rouge2", "rougeL")


@cache
def states(root: Path) -> dict[Key, Row]:
    """The record of each published stage that has been run, and whether it is `current`."""
    found = {}
    for key, step in published(root).items():
        if (file := root / "results" / step.writes[0]).is_file():
            record = read_record(file)
            record = record if key[0] in SUITES else _as_a_result(record, file.parent)
            current = record.get("fingerprint") == digest(fingerprint(*key, root))
            found[key] = record | {"current": current}
    return found


def _as_a_result(run: Row, folder: Path) -> Row:
    """A study's files, in the shape of a suite's `result.json`."""
    totals, intervals = load_scores(folder)

    def estimate(name: str, metric: str) -> Row:
        low, high = intervals[name][metric]
        return {"value": totals[name][metric], "low": low, "high": high}

    first, settings = totals["copy"], run["settings"]
    main = [metric for metric in as_stored(MAIN, first) if metric in first]
    gains = json.loads((folder / "gains.json").read_bytes())
    tables = {
        "scores": [{"System": name, **{m: estimate(name, m) for m in main}} for name in totals],
        "gains": [
            {"Step": step.replace(" - ", " − ")}
            | {m: own[m] | {"value": own[m]["difference"]} for m in main}
            for step, own in gains.items()
        ],
        "overlap": [
            {"System": name, **{m: round(own[m], 1) for m in OVERLAP if m in own}}
            for name, own in totals.items()
        ],
        "extras": [
            {"System": name, "Score": metric, "Value": estimate(name, metric)}
            for name, own in intervals.items()
            for metric in own
            if metric not in (*main, *OVERLAP)
        ],
    }
    directions = 2 if settings["self_supervise"]["reverse"] else 1
    size = (
        f"{settings['backbone']}, {settings['prepare']['train']:,} training sentences, "
        f"{run['stages']['self_supervise']['pairs'] // directions:,} pseudo-pairs; "
        f"{first['n']} {settings['evaluate']['split']} sources, {first.get('n_judged', 0)} judged"
    )
    facts = {"tables": tables, "size": size, "seed": settings["seed"], "stages": run["stages"]}
    return run["stages"]["evaluate"] | facts


def commit(record: Row) -> str:
    return "`" + re.sub(r"^(\w{7})\w+", r"\1", record["commit"] or "unknown") + "`"


def state(record: Row) -> str:
    return "current" if record["current"] else "older than the code"


def origin(record: Row) -> str:
    """What must stand beside a result."""
    return f"{record['size']}; seed {record['seed']}; commit {commit(record)}, {state(record)}"


def core_minutes(record: Row) -> float:
    """A record that does not count its threads was made on two."""
    stages = record.get("stages", {"": record}).values()
    return sum(own["seconds"] * int(own.get("threads", 2)) for own in stages) / 60


def overview(root: Path) -> Iterator[Row]:
    for key in published(root):
        row: Row = {"Group": f"`{key[0]}`", "Stage": f"`{key[1]}`"}
        if record := states(root).get(key):
            minutes = round(core_minutes(record))
            yield row | {"Core-minutes": minutes, "Commit": commit(record), "State": state(record)}
        else:
            yield row | {"Core-minutes": None, "Commit": None, "State": "not run"}


def groups(root: Path) -> list[Row]:
    """Each group's time and state, and the whole's."""
    rows = list(overview(root))
    parts = {row["Group"]: [own for own in rows if own["Group"] == row["Group"]] for row in rows}
    return [
        {
            "Group": name,
            "Hours on 2 cores": round(sum(r["Core-minutes"] or 0 for r in own) / 120, 1),
        }
        | {
            kind.capitalize(): sum(row["State"] == kind for row in own)
            for kind in ("current", "older than the code", "not run")
        }
        for name, own in (parts | {"All": rows}).items()
    ]
