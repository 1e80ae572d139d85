"""The judged pairs that the faithful ranker is tuned on, and every signal for each of them."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

from paralab.faithfulness import faults
from paralab.metrics import rescale, self_bleu
from paralab.models.bertscore import BertScorer
from paralab.models.entailment import Entailment
from paralab.models.entities import EntityTagger
from paralab.models.fluency import Fluency
from paralab.models.ranking import Candidate
from paralab.seeding import generator
from paralab.settings import Scorers
from paralab.storage import Row, digest, read_rows, write_rows

NLI_MODELS = ("cross-encoder/nli-deberta-v3-small", "cross-encoder/nli-MiniLM2-L6-H768")
CACHE = Path(".resume/ranker")
SAMPLE = 150  # rows from each half of each set


def read_table(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def human_sets(data: Path) -> dict[str, dict[str, list[Row]]]:
    """For the halves `tune` and `report`, which share no source, a sample of each set."""
    references = {r["ref_id"]: r["ref_sent"] for r in read_table(data / "parabank_eval/ref.tsv")}
    ratings = defaultdict(list)
    for row in read_table(data / "parabank_eval/candidates.tsv"):
        if row["human_score"] and row["gm"]:  # some ratings are blank
            ratings[references[row["ref_id"]], row["candidate"]].append(row)
    sets: dict[str, list[Row]] = {
        "head_to_head": read_table(data / "human/head_to_head.csv"),
        "twitter": read_table(data / "human/twitter_para.csv"),
        "parabank": [
            {
                "source": source,
                "candidate": candidate,
                "score": fmean(float(row["human_score"]) for row in rows),
                "grammar": fmean(float(row["gm"]) for row in rows),
            }
            for (source, candidate), rows in ratings.items()
        ],
    }
    halves: dict[str, dict[str, list[Row]]] = {"tune": {}, "report": {}}
    for name, rows in sets.items():
        # Both rankers give a copy 0 by design, whatever its meaning, so copies tell nothing here.
        rows = [row for row in rows if all(self_bleu(*pair) < 1 for pair in pairs_of(row))]
        for half, own in halves.items():
            pool = [row for row in rows if generator(0, row["source"]).choice(list(halves)) == half]
            own[name] = generator(0, name).sample(pool, SAMPLE)
    return halves


def pairs_of(row: Row) -> list[tuple[str, str]]:
    return [(row["source"], row[key]) for key in row if key.startswith("candidate")]


def measure(pairs: Sequence[tuple[str, str]], nli: str) -> dict[tuple[str, str], Candidate]:
    """Every step of the faithful ranker for every pair, with nothing skipped."""
    pairs = list(dict.fromkeys(pairs))
    common, own = CACHE / f"{digest(pairs)}.jsonl", CACHE / f"{digest(pairs, nli)}.jsonl"
    if not common.exists():
        write_rows(common, _common_signals(pairs))
    if not own.exists():
        model = Entailment(nli)
        both = map(min, model(pairs), model([pair[::-1] for pair in pairs]))
        write_rows(own, ({"entailment": p} for p in both))
    found = {}
    for pair, signals, more in zip(pairs, read_rows(common), read_rows(own), strict=True):
        failed = faults(*pair, signals.pop("names"))
        found[pair] = replace(Candidate(**signals | more), faults=failed)
    return found


def _common_signals(pairs: Sequence[tuple[str, str]]) -> list[Row]:
    scorer, scorers = BertScorer(), Scorers()
    sources = list(dict.fromkeys(source for source, _ in pairs))
    entities = dict(zip(sources, EntityTagger(scorers.ner)(sources), strict=True))
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    fluency = dict(zip(texts, Fluency(scorers.fluency)(texts), strict=True))
    rows = []
    for (source, text), raw in zip(pairs, scorer(pairs), strict=True):
        candidate = Candidate(source, text, self_bleu(source, text))
        candidate.bertscore = rescale(raw, scorer.baseline)
        candidate.fluency_drop = fluency[source] - fluency[text]
        rows.append(asdict(candidate) | {"names": [span.of(source) for span in entities[source]]})
    return rows
