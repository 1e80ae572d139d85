"""How many of the bundled model's outputs would a careful writer accept?

With `show`, prints 100 outputs of the study `release`, drawn at random, for someone to label in
reading.csv. Without, counts those labels and writes results/reading.json. A label names its pair by
a digest, so the file holds no text of the corpora and can't outlive the output that it judged.
"""

import csv
import hashlib
import sys
from collections import Counter
from pathlib import Path

from paralab.experiments.claims import Resampler
from paralab.seeding import generator
from paralab.storage import Row, read_rows, write_record
from paralab.study.stage import describe_commit

OUTPUTS = Path("results/release/work/evaluate-0.jsonl")
LABELS = Path(__file__).with_name("reading.csv")
SAMPLE, SEED = 100, 0
KINDS = ("accepted", "meaning", "grammar", "awkward", "unchanged")


def sample() -> dict[str, Row]:
    if not OUTPUTS.is_file():
        sys.exit(f"{OUTPUTS} is missing: run make repro STUDY=release")
    rows = generator(SEED, "reading").sample(list(read_rows(OUTPUTS)), SAMPLE)
    texts = (f"{row['source']}\n{row['bundled']}".encode() for row in rows)
    return {hashlib.sha256(t).hexdigest()[:8]: row for t, row in zip(texts, rows, strict=True)}


def main() -> None:
    rows = sample()
    if sys.argv[1:] == ["show"]:
        for pair, row in rows.items():
            print(f"{pair}  {row['source']}\n          {row['bundled']}")
        return
    with LABELS.open(encoding="utf-8-sig", newline="") as file:
        labels = {row.get("pair"): row.get("label") for row in csv.DictReader(file)}
    if missing := [pair for pair in rows if labels.get(pair) not in KINDS]:
        sys.exit(f"{LABELS} needs a label, one of {', '.join(KINDS)}, for: {' '.join(missing)}")
    found = [labels[pair] for pair in rows]
    accepted = Resampler(SEED, 1000).mean([label == "accepted" for label in found])
    counts = {kind: Counter(found)[kind] for kind in KINDS}
    record = {"commit": describe_commit(), "seed": SEED, "n": len(found), "labels": counts}
    write_record(Path("results/reading.json"), record | {"accepted": accepted})


if __name__ == "__main__":
    main()
