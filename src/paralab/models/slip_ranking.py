"""The paraphraser's ranker: the faithful one, for which each of `slips` is a fault too."""

from collections.abc import Iterable, Sequence

from paralab.models.ranking import Candidate, Ranker
from paralab.slips import slips
from paralab.tagging import Span


class SlipRanker(Ranker):
    def _enter(
        self, source: str, texts: Iterable[str], entities: Sequence[Span]
    ) -> list[Candidate]:
        entrants = super()._enter(source, texts, entities)
        for candidate in entrants if self.faithful else ():
            candidate.faults += slips(source, candidate.text)
            candidate.score = candidate.weigh(self.weights)
        return entrants
