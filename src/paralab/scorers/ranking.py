"""Choosing each source's best candidates, without scoring those that cannot win.

Every step of scoring can only lower a candidate's score. So it is enough to take the leaders one
step further, again and again, until the leaders have passed every step.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from paralab.metrics import bert_ibleu, rescale, self_bleu
from paralab.scorers.bertscore import BertScorer, Embedded
from paralab.scorers.classifier import Classifier, Verdict
from paralab.scorers.entailment import Entailment
from paralab.scorers.fluency import Fluency
from paralab.settings import Precision, Rank, Scorers
from paralab.text.words import fingerprint

CHECKER = Path(__file__).with_name("checker-adapter")  # see docs/judge.md


@dataclass
class Candidate:
    """A part of the score stays at its most hopeful value until it is measured."""

    source: str
    text: str
    self_bleu: float
    ranker: "Ranker" = field(repr=False, compare=False)
    bertscore: float = 1.0  # rescaled
    verdict: Verdict = Verdict()  # the checker's
    steps_done: int = 0

    @property
    def score(self) -> float:
        return bert_ibleu(self.bertscore, self.self_bleu) * self.verdict.acceptable

    def doubts(self) -> list[str]:
        return self.verdict.doubts(0.5)

    @cached_property
    def entailment(self) -> float:
        """The weaker of the two directions. No part of the score: its model loads on demand."""
        return self.ranker.entailment.mutual([(self.source, self.text)])[0]

    @cached_property
    def fluency_drop(self) -> float:
        """In nats a token, against the source. No part of the score either."""
        return self.ranker.fluency.drops([(self.source, self.text)])[0]


class Ranker:
    """`bert-ibleu` is paper A's ranker; `faithful` multiplies it by the checker's verdict.

    With `vetoes`, either gives 0 to a candidate whose meaning the checker doubts.
    """

    def __init__(
        self,
        rank: Rank,
        scorers: Scorers,
        lang: str = "en",
        precision: Precision = "fp32",
        vetoes: bool = False,
    ) -> None:
        self.bertscore = BertScorer(lang, scorers.bertscore, precision)
        self.faithful, self.vetoes, self._scorers = rank == "faithful", vetoes, scorers
        if self.faithful or vetoes:
            self.checker = Classifier(CHECKER, both_ways=False, precision=precision)

    @cached_property
    def entailment(self) -> Entailment:
        return Entailment(self._scorers.entailment)

    @cached_property
    def fluency(self) -> Fluency:
        return Fluency(self._scorers.fluency)

    def __call__(
        self,
        sources: Sequence[str],
        candidates: Sequence[Iterable[str]],
        n: int = 1,
        shortlist: int | None = None,
    ) -> list[list[Candidate]]:
        """Each source's best `n`, best first. A copy, give or take case and punctuation, is out.

        With a `shortlist`, only so many are scored, and the best may not be among them.
        """
        fields = [self._enter(*own) for own in zip(sources, candidates, strict=True)]
        if shortlist:
            fields = [self._likeliest(entrants, max(shortlist, n)) for entrants in fields]
        steps: list[Callable[[list[Candidate]], None]] = [partial(self._similarity, known={})]
        if self.faithful or self.vetoes:
            steps.append(self._check)
        while True:
            leaders = [self._leaders(entrants, n) for entrants in fields]
            waiting = [c for some in leaders for c in some if c.steps_done < len(steps)]
            if not waiting:
                return leaders
            # The earliest step goes first, so that the later ones gather larger batches.
            step = min(candidate.steps_done for candidate in waiting)
            due = [candidate for candidate in waiting if candidate.steps_done == step]
            steps[step](due)
            for candidate in due:
                candidate.steps_done += 1

    def _enter(self, source: str, texts: Iterable[str]) -> list[Candidate]:
        copies = ("", fingerprint(source))
        others = (text for text in dict.fromkeys(texts) if fingerprint(text) not in copies)
        return [Candidate(source, text, self_bleu(source, text), self) for text in others]

    def _likeliest(self, entrants: list[Candidate], count: int) -> list[Candidate]:
        """The best by a BERT-iBLEU that runs no model."""
        f1 = self.bertscore([(c.source, c.text) for c in entrants], in_context=False)
        scores = {c.text: bert_ibleu(own, c.self_bleu) for c, own in zip(entrants, f1, strict=True)}
        return sorted(entrants, key=lambda candidate: -scores[candidate.text])[:count]

    @staticmethod
    def _leaders(entrants: list[Candidate], n: int) -> list[Candidate]:
        """The best `n` so far. Of two that differ only in case or punctuation, the better one."""
        distinct: dict[str, Candidate] = {}
        for candidate in sorted(entrants, key=lambda candidate: -candidate.score):
            if len(distinct) < n:
                distinct.setdefault(fingerprint(candidate.text), candidate)
        return list(distinct.values())

    def _similarity(self, due: list[Candidate], known: Embedded) -> None:
        raw = self.bertscore([(c.source, c.text) for c in due], known)
        for candidate, score in zip(due, raw, strict=True):
            candidate.bertscore = rescale(score, self.bertscore.baseline)

    def _check(self, due: list[Candidate]) -> None:
        verdicts = self.checker([(c.source, c.text) for c in due])
        for candidate, verdict in zip(due, verdicts, strict=True):
            if self.vetoes and verdict.same_meaning < 0.5:
                candidate.verdict = Verdict(same_meaning=0.0)
            elif self.faithful:
                candidate.verdict = verdict
