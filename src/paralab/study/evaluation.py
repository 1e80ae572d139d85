"""A stage that ends in scores: its exams, its table of sentences, and its published result."""

from collections.abc import Mapping, Sequence
from typing import Any

from paralab.files.storage import Row, read_record, write_table
from paralab.scorers.resampling import Resampler
from paralab.scorers.tally import MAIN, Scorecard
from paralab.settings import Basics
from paralab.study.exam import Exam
from paralab.study.stage import Stage

Outputs = Mapping[Any, Sequence[str]]  # each system's text for each source
Cards = Mapping[Any, Scorecard]


def ranges(by_seed: Sequence[Cards], metrics: Sequence[str]) -> list[Row]:
    """For each system and metric, the distance from the worst seed's score to the best's."""

    def spread(name: str, metric: str) -> float | None:
        values = [found[metric] for own in by_seed if metric in (found := own[name].totals())]
        return round(max(values) - min(values), 2) if values else None

    return [{"System": name, **{m: spread(name, m) for m in metrics}} for name in by_seed[0]]


class Evaluation(Stage):
    """`params` gives the seed and the scorers. A suite puts its own settings in `plan`."""

    def __init__(self, name: str, study: str, scratch: bool) -> None:
        super().__init__(name, study, scratch)
        self.plan = self.params
        self._kept: list[tuple[Exam, Outputs, Cards]] = []

    @property
    def stats(self) -> Resampler:
        return Resampler(self.params.seed, self.params.evaluate.resamples)

    def noise(self, metric: str) -> float:
        """How far the seed of training alone moved a score, at most, in the suite's `seeds`."""
        ranges = read_record(self.inputs[f"{self.study}/seeds/result.json"])["tables"]["ranges"]
        return max(row.get(metric) or 0.0 for row in ranges)

    def exam(self, clusters: Sequence[Sequence[str]], params: Basics | None = None) -> Exam:
        return Exam(self, clusters, params or self.params)

    def keep(self, exam: Exam, outputs: Outputs, cards: Cards) -> None:
        """Enter these in the table of sentences, with any scores that the cards gain later."""
        self._kept.append((exam, outputs, cards))

    def score(self, exam: Exam, outputs: Outputs, judged: bool = True) -> dict[str, Scorecard]:
        cards = {name: exam.score(texts, judged) for name, texts in outputs.items()}
        self.keep(exam, outputs, cards)
        return cards

    def table(self, cards: Cards, metrics: Sequence[str] = MAIN) -> list[Row]:
        return [{"System": name, **self.stats.levels(c, metrics)} for name, c in cards.items()]

    def sentences(self, only: Cards | None = None) -> list[Row]:
        """A row for each system and source. `set` tells a stage's sets of sources apart."""
        kept = [own for own in self._kept if only is None or own[2] is only]
        return [
            ({"set": number} if len(kept) > 1 else {})
            | {"system": name, "row": i, "source": exam.sources[i], "candidate": text}
            | cards[name].row(i)
            for number, (exam, outputs, cards) in enumerate(kept)
            for name, texts in outputs.items()
            for i, text in enumerate(texts)
        ]

    def publish(self, cards: Cards, with_texts: bool = False) -> None:
        """The table for git. Its texts go in only if the corpus is ours to publish."""
        [path] = [path for path in self.step.writes if path.endswith("sentences.csv")]
        hidden = () if with_texts else ("source", "candidate")
        write_table(self.results.parent / path, self.sentences(cards), hidden)

    def finish(self, **facts: Any) -> Row:
        write_table(self.out / "sentences.csv", self.sentences())
        return super().finish(**facts)

    def conclude(self, tables: Mapping[str, Sequence[Row]], size: str, **facts: Any) -> None:
        signatures = sorted({exam.signature for exam, _, _ in self._kept})
        super().conclude(tables, size, **facts, signatures=signatures)
