"""Requests with their intents and slots, as rows of `text`, `label` and, for SNIPS, `tags`."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from paralab.files.storage import Row
from paralab.study.fetch import public_files

_COLUMNS = {"seq.in": "text", "label": "label", "seq.out": "tags"}
_SPLITS = {"train_10": "train", "valid": "dev"}
NAMES = {"hwu64": "HWU64", "banking77": "Banking77", "snips": "SNIPS"}


def read_splits(corpus: str, folder: str) -> dict[str, list[Row]]:
    """`train`, `dev` and `test`; and `train_5`, where five shots have been published."""
    columns: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for file in public_files(f"intents_{corpus}", folder):
        lines = [" ".join(line.split()) for line in file.read_text(encoding="utf-8").splitlines()]
        columns[_SPLITS.get(file.parent.name, file.parent.name)][_COLUMNS[file.name]] = lines
    return {
        split: [dict(zip(own, cells, strict=True)) for cells in zip(*own.values(), strict=True)]
        for split, own in columns.items()
    }


def draw(rows: Sequence[Row], shots: int, rng: Random) -> list[int]:
    """The numbers of so many rows of each intent."""
    numbers = defaultdict(list)
    for number, row in enumerate(rows):
        numbers[row["label"]].append(number)
    return sorted(i for own in numbers.values() for i in rng.sample(own, min(shots, len(own))))


def slots_of(tags: Sequence[str]) -> set[tuple[str, int, int]]:
    """Each slot's name, first word and last word. An I-tag that continues nothing starts one."""
    found: list[tuple[str, int, int]] = []
    for i, tag in enumerate(tags):
        goes_on = tag[0] == "I" and i > 0 and tags[i - 1][2:] == tag[2:]
        if tag != "O":
            found.append((tag[2:], found.pop()[1] if goes_on else i, i))
    return set(found)


def values_of(row: Row) -> list[tuple[str, list[str]]]:
    """Each slot's name and words, in no order."""
    words, slots = row["text"].split(), slots_of(row.get("tags", "").split())
    return sorted((name, words[first : last + 1]) for name, first, last in slots)
