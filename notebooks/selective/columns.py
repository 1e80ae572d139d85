"""One corpus's chain: its taggers, the checkpoint that its columns share, and their models."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from characters import add_characters
from paralab import tagging
from paralab.corruption import fresh_noise
from paralab.errors import InputError
from paralab.seeding import generator
from paralab.settings import Training
from paralab.study.corpora import public_corpus
from paralab.study.exam import find_spans
from paralab.study.splits import Cluster, Clusters, sentences_of, split_clusters
from paralab.study.train_job import fit
from paralab.tagging import Span
from practice import content_words, with_names
from tagger_training import train_tagger

if TYPE_CHECKING:
    from trial import Selective

CHUNK = 2048  # pairs that are searched for entities at a time
Pair = tuple[str, str]


class Example(NamedTuple):
    cluster: Cluster  # the source, then the rest of its cluster
    target: str

    @property
    def source(self) -> str:
        return self.cluster[0]


def rotations(clusters: Iterable[Cluster]) -> list[Cluster]:
    """Each cluster once for each of its sentences, with that one first."""
    return [cluster[i:] + cluster[:i] for cluster in clusters for i in range(len(cluster))]


def examples_of(clusters: Iterable[Cluster], seed: int) -> list[Example]:
    """Every ordered pair within a cluster, shuffled."""
    found = [Example(own, target) for own in rotations(clusters) for target in own[1:]]
    generator(seed, "examples").shuffle(found)
    return found


class Columns:
    """A stage that reads the corpus's own gets its models, and any other trains them.

    `backbone` replaces the corpus's own.
    """

    def __init__(self, stage: "Selective", corpus: str, backbone: Path | None = None) -> None:
        self.stage, self.plan, self.corpus, self._backbone = stage, stage.plan, corpus, backbone
        self.settings, self.params = getattr(stage.plan, corpus), stage.basics(corpus)
        self._made: dict[str, Path] = {}

    @cached_property
    def clusters(self) -> Clusters:
        corpus = public_corpus(self.corpus, self.plan.data)
        return split_clusters(corpus, self.settings.dev, self.settings.test)

    @property
    def held_out(self) -> list[Cluster]:
        return getattr(self.clusters, self.plan.evaluate.split)

    @cached_property
    def common(self) -> set[tuple[str, ...]]:
        """The runs of words that are too common for the oracle, counted on one of each cluster."""
        return tagging.common_runs([cluster[0] for cluster in self.clusters.train])

    def tag(self, tagger: str, clusters: Sequence[Cluster]) -> list[list[Span]]:
        """Spans in each cluster's first sentence. Only the oracle looks at the others."""
        if tagger == "none":
            return [[] for _ in clusters]
        if tagger == "oracle":
            return [tagging.oracle_spans(own[0], own[1:], self.common) for own in clusters]
        sources = list(dict.fromkeys(cluster[0] for cluster in clusters))
        if model := self.auto_tagger() if tagger == "auto" else self.settings.ner:
            found = find_spans(self.stage, model, sources)
        else:
            found = [tagging.find_phrases(source, self.settings.names) for source in sources]
        spans = dict(zip(sources, map(tagging.merge, found), strict=True))
        return [spans[cluster[0]] for cluster in clusters]

    def tagged(self, tagger: str, examples: Sequence[Example]) -> list[Pair]:
        spans = self.tag(tagger, [example.cluster for example in examples])
        return [
            tagging.tag_pair(example.source, example.target, own)
            for example, own in zip(examples, spans, strict=True)
        ]

    def lessons(self, tagger: str) -> list[Pair]:
        """A column's training pairs. Where names are rare, made-up ones give practice."""
        pairs = self.tagged(tagger, self.examples[1])
        rng, share = generator(self.plan.seed, "practice"), self.settings.practice
        stock = content_words([example.source for example in self.examples[1]])
        for i, (source, target) in enumerate(pairs if tagger == "ner" else ()):
            if tagging.OPEN not in source and rng.random() < share:
                pairs[i] = with_names(source, target, stock, rng)
        return pairs

    @cached_property
    def examples(self) -> tuple[list[Example], list[Example]]:
        """Those for the shared checkpoint, and the others that every column is trained on."""
        settings = self.settings
        pool = examples_of(self.clusters.train, self.plan.seed)
        if settings.shared + settings.pairs > len(pool):
            raise InputError(
                f"selective.{self.corpus}: shared and pairs add up to "
                f"{settings.shared + settings.pairs}, but the corpus leaves {len(pool)} pairs"
            )
        shared, rest = pool[: settings.shared], pool[settings.shared :]
        named = islice(self._with_entities(rest), settings.with_entities)
        return shared, list(dict.fromkeys([*named, *rest]))[: settings.pairs]

    def _with_entities(self, examples: Sequence[Example]) -> Iterator[Example]:
        # A source's pairs go together, so that the tagger reads few sentences for many pairs.
        first_seen = {source: i for i, source in enumerate({e.source: None for e in examples})}
        ordered = sorted(examples, key=lambda example: first_seen[example.source])
        for first in range(0, len(ordered), CHUNK):
            some = ordered[first : first + CHUNK]
            pairs = zip(some, self.tagged("ner", some), strict=True)
            yield from (example for example, (source, _) in pairs if tagging.OPEN in source)

    def backbone(self) -> str | Path:
        if self._backbone or self.corpus != "atec" or not self.plan.substitute:
            return self._backbone or self.settings.backbone
        return self._model("substitute", self._substitute)

    def _substitute(self) -> Path:
        """The backbone with ATEC's characters, taught to restore text."""
        settings, seed, clusters = self.plan.substitute, self.plan.seed, self.clusters
        texts = clusters.unpaired + sentences_of(clusters.dev + clusters.test)
        characters = "".join(sorted(set("".join(texts))))
        start = self.stage.folder(
            "characters",
            characters,
            lambda folder: add_characters(self.settings.backbone, characters, seed, folder),
        )

        def noisy(texts: Sequence[str], epoch: int) -> list[Pair]:
            return [
                (fresh_noise(t, seed, epoch, settings.deletion, 0.0, "no_shuffle"), t)
                for t in texts
            ]

        sentences = clusters.unpaired.copy()
        generator(seed, "unpaired").shuffle(sentences)
        epochs = [noisy(sentences[: settings.sentences], epoch) for epoch in range(settings.epochs)]
        dev = noisy([cluster[0] for cluster in clusters.dev], 0)
        return fit(self.stage, start, epochs, settings, dev, self.params).model

    def checkpoint(self) -> Path:
        def make() -> Path:
            pairs = self.tagged("none", self.examples[0])
            return self.train(self.backbone(), pairs, self.plan.pretrain, "none")

        return self._model("shared", make)

    def model(self, tagger: str, w: float | None = None) -> Path:
        """A column's model. `w` replaces the weight of the diversity loss."""
        settings = self.plan.finetune.model_copy(update={} if w is None else {"diversity": w})

        def make() -> Path:
            return self.train(self.checkpoint(), self.lessons(tagger), settings, tagger)

        return self._model(tagger, make) if settings == self.plan.finetune else make()

    def train(
        self, start: str | Path, pairs: Sequence[Pair], settings: Training, tagger: str
    ) -> Path:
        dev = self.tagged(tagger, [Example(own, own[1]) for own in self.clusters.dev])
        epochs, with_tags = [pairs] * settings.epochs, tagger != "none"
        return fit(self.stage, start, epochs, settings, dev, self.params, with_tags=with_tags).model

    def _model(self, name: str, make: Callable[[], Path]) -> Path:
        if self.corpus in self.stage.inputs:
            return self.stage.inputs[self.corpus] / "models" / name
        return self._made.setdefault(name, make())

    def save(self) -> None:
        """Keep the models, for the stages that come after."""
        for name, folder in self._made.items():
            shutil.copytree(folder, self.stage.out / "models" / name, dirs_exist_ok=True)

    @cached_property
    def oracle_examples(self) -> list[tuple[str, list[Span]]]:
        """What the auto tagger learns from: sentences that have two references, with their tags."""
        clusters = [own for own in rotations(self.clusters.train) if len(own) > 2]
        generator(self.plan.seed, "tagger").shuffle(clusters)
        clusters = clusters[: self.plan.auto_tagger.sentences]
        return list(zip((own[0] for own in clusters), self.tag("oracle", clusters), strict=True))

    def auto_tagger(self) -> Path:
        if "auto_tagger" in self.stage.inputs:
            return self.stage.inputs["auto_tagger"] / "model"
        settings, seed, examples = self.plan.auto_tagger, self.plan.seed, self.oracle_examples
        options = settings.model_dump(include={"epochs", "batch_size", "lr"})
        trained = self.stage.folder(
            "tagger",
            examples,
            lambda to: train_tagger(settings.model, examples, to / "model", seed, **options),
        )
        return trained / "model"
