"""A finished study, drawn: its systems side by side, their extremes, and meaning against change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from paralab.errors import InputError
from paralab.files.storage import read_record, read_rows
from paralab.scorers.tally import as_stored
from paralab.study import views
from paralab.study.figures import frontier
from paralab.study.figures import load_scores as load_scores  # the released explorer asks here
from paralab.study.names import in_words
from paralab.text.highlight import to_html

Intervals = Mapping[str, Mapping[str, Sequence[float]]]
KEY = (
    "<p><small><b>Key.</b> <i>Adapted</i> (ta): trained to restore damaged sentences. "
    "<i>Self-supervised</i> (ss): trained again on the adapted model's own paraphrases. "
    "<i>Tag-trained</i>: also taught to keep tagged spans. <i>Blocking</i> (db): decoded with "
    "Dynamic Blocking. <i>Faithful</i>: the checker helps to choose the candidate. The other rows "
    "use no model, and show what a score is worth. <mark>Marked</mark>: a word that the source "
    "does not have at that place.</small></p>"
)


@dataclass(frozen=True)
class Outputs:
    """What each system wrote, and its scores by system and row."""

    sources: Sequence[str]
    texts: Mapping[str, Sequence[str]]
    scores: pd.DataFrame

    @classmethod
    def load(cls, folder: Path) -> Self:
        own, committed = folder / "work" / "evaluate" / "outputs.jsonl", folder / "outputs.jsonl"
        if not (file := own if own.is_file() else committed).is_file():
            raise InputError(
                f"the sentences of {folder.name} are not in this clone: "
                f"run `make repro STUDY={folder.name}` to see them"
            )
        read_record(folder / "run.json")
        rows = read_rows(file)
        texts = {name: [row[name] for row in rows] for name in rows[0]}
        return cls(texts.pop("source"), texts, pd.read_csv(folder / "sentences.csv"))


def finished_studies(root: Path) -> dict[str, Path]:
    return {file.parent.name: file.parent for file in sorted(root.glob("results/*/intervals.json"))}


def side_by_side(outputs: Outputs, row: int) -> HTML:
    """Every system on one source."""
    own = outputs.scores[outputs.scores["row"] == row]
    source = to_html(outputs.sources[row], outputs.sources[row])
    return HTML(f"<p>{source}</p>{_table(outputs, own, 'system')}")


def extremes(outputs: Outputs, system: str, count: int = 3) -> HTML:
    """A system's best and worst outputs, by BERT-iBLEU."""
    own = outputs.scores[outputs.scores["system"] == system]
    own = own.sort_values("bert_ibleu", ascending=False, kind="stable")
    parts = (("Best", own.head(count)), ("Worst", own.tail(count)))
    return HTML("".join(f"<p>{name}</p>{_table(outputs, some, 'source')}" for name, some in parts))


def _table(outputs: Outputs, scores: pd.DataFrame, first: str) -> str:
    rows, [judged] = [], as_stored(["acceptable"], scores)
    for own in scores.to_dict("records"):
        source, text = outputs.sources[own["row"]], outputs.texts[own["system"]][own["row"]]
        label = source if first == "source" else f"{in_words(own['system'])} ({own['system']})"
        values = (own.get(metric) for metric in ("bert_ibleu", "self_bleu", judged))
        figures = ["not judged" if pd.isna(value) else f"{value:.1f}" for value in values]
        rows.append([to_html(label, label), to_html(source, text), *figures])
    return views.grid([first, "output", "BERT-iBLEU", "self-BLEU", f"{judged}: 50 passes"], rows)


def meaning_against_change(
    totals: Mapping[str, Mapping[str, float]], intervals: Intervals
) -> Figure:
    """Each system as a point. Where there is no judge, BERT-iBLEU stands in for its verdicts."""
    first = next(iter(totals.values()))
    y = next(filter(first.__contains__, ("acceptable", "meaning_kept", "bert_ibleu")))

    def estimate(name: str, metric: str) -> dict[str, float]:
        low, high = intervals[name][metric]
        return {"value": totals[name][metric], "low": low, "high": high}

    return frontier(
        [{"System": n, **{m: estimate(n, m) for m in (y, "self_bleu")}} for n in totals], y
    )
