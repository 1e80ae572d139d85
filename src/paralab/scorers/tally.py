"""One system's scores: a row for each sentence, and the totals and intervals that follow."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from typing import Self

import numpy as np

from paralab import metrics
from paralab.metrics import Array
from paralab.text.words import fingerprint, is_unspaced

MAIN = ("bert_ibleu", "acceptable", "self_bleu")  # what a table shows first
Statistic = Callable[[Array], float]


def as_stored(wanted: Iterable[str], stored: Container[str]) -> list[str]:
    """A result from before there was `acceptable` shows `meaning_kept` in its place."""
    return ["meaning_kept" if own == "acceptable" and own not in stored else own for own in wanted]


def _percent(rows: Array) -> float:
    return 100 * float(rows.mean())


def _passing(rows: Array) -> float:
    return _percent((rows >= 0.5).astype(float))


def _share(rows: Array) -> float:
    """Rows of (part, whole)."""
    part, whole = rows.sum(0)
    return 100 * float(part / whole) if whole else float("nan")


def _ibleu(rows: Array) -> float:
    """Rows of two sets of BLEU counts, side by side."""
    return metrics.ibleu(*map(metrics.corpus_bleu, np.hsplit(rows, 2)))


def _of_known(total: Statistic, rows: Array) -> float:
    """Rows of NaN are sentences that the metric does not apply to."""
    known = rows[~np.isnan(rows).any(axis=tuple(range(1, rows.ndim)))]
    return total(known) if len(known) else float("nan")


@dataclass
class Scorecard:
    """For each metric, a table with one row a sentence, and the statistic that sums it up."""

    n: int
    columns: dict[str, tuple[Array, Statistic]] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        sources: Sequence[str],
        candidates: Sequence[str],
        references: Sequence[Sequence[str]] | None,
        bertscores: Sequence[float],
        baseline: float,
    ) -> Self:
        """Every metric that needs no further model. `bertscores` are raw.

        A sentence with an empty list of references has no part in the metrics that need one.
        """
        card = cls(len(sources))
        overlaps = list(map(metrics.self_bleu, sources, candidates))
        rescaled = [metrics.rescale(score, baseline) for score in bertscores]
        card.add_mean("bert_ibleu", list(map(metrics.bert_ibleu, rescaled, overlaps)))
        card.add_mean("bert_ibleu_raw", list(map(metrics.bert_ibleu, bertscores, overlaps)))
        card.add_mean("self_bleu", overlaps)
        if references and any(references):
            card._add_reference_metrics(sources, candidates, references)
        return card

    def add_mean(self, name: str, values: Sequence[float]) -> None:
        """Values from 0 to 1, for all sentences or for the first few.

        `acceptable` has a grade for each sentence, and its total is the share that pass.
        """
        total = _passing if name == "acceptable" else _percent
        self.columns[name] = np.array(values, dtype=float), total

    def add_share(self, name: str, counts: Sequence[tuple[float, float]]) -> None:
        """(Part, whole) for each sentence. With no whole at all, the metric does not apply."""
        if any(whole for _, whole in counts):
            self.columns[name] = np.array(counts, dtype=float), _share

    def add_copies(self, sources: Sequence[str], texts: Sequence[str]) -> None:
        """A copy keeps every span, so T% is also counted without the copies."""
        copies = [fingerprint(a) == fingerprint(b) for a, b in zip(sources, texts, strict=True)]
        self.add_mean("copies", copies)
        if "tags_kept" in self.columns:
            counts = self.columns["tags_kept"][0] * ~np.array(copies)[:, None]
            self.add_share("tags_kept_reworded", counts.tolist())

    def add_flags(self, flagged: Sequence[bool]) -> None:
        """The share of flagged sentences, and the main scores of the others."""
        self.add_mean("flagged", flagged)
        for name in ("bert_ibleu", "acceptable", "meaning_kept"):
            if name in self.columns:
                rows, total = self.columns[name]
                pairs = zip(rows[:, None], flagged, strict=False)  # not all are judged
                counts = [(0, 0) if flag else (total(row) / 100, 1) for row, flag in pairs]
                self.add_share(f"{name}_unflagged", counts)

    def part(self, rows: slice) -> Self:
        """The scores of some of the sentences."""
        columns = {name: (own[rows], total) for name, (own, total) in self.columns.items()}
        return type(self)(len(range(self.n)[rows]), columns)

    def totals(self) -> dict[str, float]:
        found = {name: round(total(rows), 2) for name, (rows, total) in self.columns.items()}
        judged = self.columns.get("acceptable") or self.columns.get("meaning_kept")
        return found | {"n": self.n} | ({"n_judged": len(judged[0])} if judged else {})

    def row(self, i: int) -> dict[str, float]:
        """Sentence `i` scored as a corpus of one, in the metrics that apply to it."""
        found = {
            name: (_percent if total is _passing else total)(rows[i : i + 1])
            for name, (rows, total) in self.columns.items()
            if i < len(rows)
        }
        return {name: round(value, 2) for name, value in found.items() if not np.isnan(value)}

    def _add_reference_metrics(
        self, sources: Sequence[str], candidates: Sequence[str], references: Sequence[Sequence[str]]
    ) -> None:
        unspaced, known = mostly_unspaced(sources), [i for i, own in enumerate(references) if own]

        def add(name: str, rows: Array, total: Statistic) -> None:
            table = np.full((self.n, *rows.shape[1:]), np.nan)
            table[known] = rows
            self.columns[name] = table, partial(_of_known, total)

        def counts(texts: Sequence[str], targets: Sequence[Sequence[str]]) -> Array:
            pairs = ((texts[i], targets[i]) for i in known)
            return np.array([metrics.bleu_counts(*pair, unspaced) for pair in pairs], dtype=float)

        to_references = counts(candidates, references)
        to_source = counts(candidates, [[source] for source in sources])
        add("bleu", to_references, metrics.corpus_bleu)
        add("ibleu", np.hstack([to_references, to_source]), _ibleu)
        add("ibleu_paper", np.hstack([to_references, counts(sources, references)]), _ibleu)
        rouges = [metrics.rouge(candidates[i], references[i]) for i in known]
        for name in rouges[0]:
            add(name, np.array([rouge[name] for rouge in rouges]), _percent)


def mostly_unspaced(texts: Sequence[str]) -> bool:
    return 2 * sum(map(is_unspaced, texts)) >= len(texts)


def signature(bertscore: str, sources: Sequence[str], judges: tuple[str | None, str] | None) -> str:
    """The settings that two sets of scores must share to be comparable.

    `judges` are the model behind `meaning_kept`, and the version of the one behind `acceptable`.
    """
    judge = f"{judges[0] or 'no'}|acceptable:{judges[1]}" if judges else "no"
    return (
        f"{bertscore}|beta:{metrics.BETA:g}|alpha:{metrics.ALPHA:g}|"
        f"bleu:{'zh' if mostly_unspaced(sources) else '13a'}|self-bleu:lc,effective|"
        "norm:nfkc,quotes,dashes,invisible|"
        f"rouge:f1,best-ref,no-stem|judge:{judge}|sacrebleu:{version('sacrebleu')}"
    )
