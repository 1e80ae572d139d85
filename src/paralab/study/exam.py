"""One set of sources, on which any number of systems write, are ranked and are scored."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from paralab.decoding.candidates import Search, make_request, run_requests
from paralab.decoding.generate_search import Request
from paralab.files.storage import Row
from paralab.models.backbone import Backbone
from paralab.models.entities import EntityTagger
from paralab.models.precision import for_inference
from paralab.models.progress import progress
from paralab.scorers import judge
from paralab.scorers.bertscore import BertScorer
from paralab.scorers.entailment import Entailment, meaning_kept
from paralab.scorers.ranking import Ranker
from paralab.scorers.tally import Scorecard, signature
from paralab.settings import Basics, Decoding, Rank
from paralab.study.stage import Stage
from paralab.tagging import Span

CHUNK = 64  # items between two saves
# Makes a source's request, as `make_request` does: backbone, source, settings, seed.
Rule = Callable[[Backbone, str, Decoding, int], Request]

_ranker, _entailment = cache(Ranker), cache(Entailment)  # a stage may set many exams


def find_spans(stage: Stage, tagger: str | Path, texts: Sequence[str]) -> list[list[Span]]:
    """What a token classifier marks in each text."""
    found = stage.once("entities", (str(tagger), texts), lambda _: EntityTagger(tagger)(texts))
    return [[Span(*span) for span in own] for own in found]


class Exam:
    """`clusters` hold a source, then any references. `params` gives the scorers and the seed."""

    def __init__(self, stage: Stage, clusters: Sequence[Sequence[str]], params: Basics) -> None:
        self.stage, self.clusters, self.params = stage, clusters, params
        self.sources = [cluster[0] for cluster in clusters]
        references = [list(cluster[1:]) for cluster in clusters]
        self.references = references if all(references) else None
        self.judged = min(params.evaluate.judged, len(clusters)) if params.lang == "en" else 0
        self._verdicts: dict[tuple[str, str], Row] = {}  # systems often write the same

    @property
    def bertscore(self) -> BertScorer:
        return self.ranker("bert-ibleu").bertscore

    @property
    def signature(self) -> str:
        used = (self.params.evaluate.judge, judge.version()) if self.judged else None
        return signature(self.bertscore.signature, self.sources, used)

    def ranker(self, rank: Rank) -> Ranker:
        return _ranker(rank, self.params.scorers, self.params.lang)

    @cached_property
    def entities(self) -> list[list[Span]]:
        return find_spans(self.stage, self.params.scorers.ner, self.sources)

    def backbone(self, model: str | Path) -> Backbone:
        backbone = Backbone.load(model, self.params.lang)
        for_inference(backbone.model)
        return backbone

    def candidates(
        self,
        model: str | Path,
        settings: Decoding,
        rule: Rule | None = None,
        spans: Sequence[Sequence[Span]] | None = None,
        search: Search | None = None,
    ) -> list[list[str]]:
        """Each source's hypotheses: `keep` from each dictionary in turn, with any repeats."""
        backbone, seed = self.backbone(model), self.params.seed
        spared = [[]] * len(self.sources) if settings.block_entities else self.entities
        requests = [
            rule(backbone, source, settings, seed)
            if rule
            else make_request(
                backbone, source, settings, seed, spans[i] if spans else (), spared[i]
            )
            for i, source in enumerate(self.sources)
        ]

        def write(some: slice) -> list[list[str]]:
            found = run_requests(backbone, requests[some], settings, search)
            return [[backbone.vocabulary.decode(h.tokens).strip() for h in own] for own in found]

        how = str(model), settings.beams, settings.keep, settings.distinct, repr(search)
        return self.in_chunks("decoding", how, list(map(repr, requests)), write)

    def winners(self, candidates: Sequence[Sequence[str]], rank: Rank) -> list[Row]:
        """Each source's best `text`, and the `doubts` about it; the source if all are copies."""

        def choose(some: slice) -> list[Row]:
            ranked = self.ranker(rank)(self.sources[some], candidates[some])
            return [
                {"text": own[0].text, "doubts": own[0].doubts()}
                if own
                else {"text": source, "doubts": ["copy"]}
                for source, own in zip(self.sources[some], ranked, strict=True)
            ]

        fields = list(zip(self.sources, candidates, strict=True))
        return self.in_chunks("ranking", rank, fields, choose)

    def best(self, candidates: Sequence[Sequence[str]], rank: Rank = "bert-ibleu") -> list[str]:
        return [winner["text"] for winner in self.winners(candidates, rank)]

    def answers(
        self, model: str | Path, settings: Decoding, rank: Rank = "bert-ibleu"
    ) -> list[str]:
        return self.best(self.candidates(model, settings), rank)

    def score(self, texts: Sequence[str], judged: bool = True) -> Scorecard:
        pairs, scorer = list(zip(self.sources, texts, strict=True)), self.bertscore
        raw = self.stage.once("bertscores", (scorer.signature, pairs), lambda _: scorer(pairs))
        card = Scorecard.of(self.sources, texts, self.references, raw, scorer.baseline)
        if judged and self.judged:
            new = [p for p in dict.fromkeys(pairs[: self.judged]) if p not in self._verdicts]
            found = self.in_chunks("judging", (), new, lambda some: self._judge(new[some]))
            self._verdicts.update(zip(new, found, strict=True))
            for metric in self._verdicts[pairs[0]]:
                card.add_mean(metric, [self._verdicts[p][metric] for p in pairs[: self.judged]])
        return card

    def _judge(self, pairs: Sequence[tuple[str, str]]) -> list[Row]:
        rows: list[Row] = [{"acceptable": grade} for grade in judge.acceptable(pairs)]
        if model := self.params.evaluate.judge:
            for row, same in zip(rows, meaning_kept(pairs, _entailment(model)), strict=True):
                row["meaning_kept"] = same
        return rows

    def in_chunks(
        self, kind: str, how: object, items: Sequence[object], make: Callable[[slice], list[Any]]
    ) -> list[Any]:
        """`make`'s result for each item, saved as it goes. `how` is all else that bears on it."""
        found: list[Any] = []
        how = how, self.params.lang, self.params.scorers.model_dump(), self.params.evaluate.judge
        with progress(len(items), kind, "sentences", show=len(items) > CHUNK // 4) as bar:
            while len(found) < len(items):
                some = slice(len(found), len(found) + CHUNK)
                found += self.stage.once(kind, (how, items[some]), lambda _, at=some: make(at))  # type: ignore[misc]
                bar.update(len(items[some]))
        return found
