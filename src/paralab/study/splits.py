"""Training sentences, and held-out clusters that share no sentence with them."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from paralab.errors import InputError
from paralab.files.storage import read_rows, write_rows
from paralab.seeding import generator
from paralab.settings import Prepare
from paralab.tagging import strip
from paralab.text.words import chunks, fingerprint

Cluster = tuple[str, ...]
TEST_SHARE = 0.2


@dataclass(frozen=True)
class Corpus:
    """Clusters of sentences that mean the same. `dev` and `test` are empty if it has no split."""

    origin: str
    train: Sequence[Cluster]
    dev: Sequence[Cluster] = ()
    test: Sequence[Cluster] = ()


@dataclass(frozen=True)
class Splits:
    train: list[str]  # lone sentences: training never learns which ones were pairs
    dev: list[Cluster]  # a source, then its references
    test: list[Cluster]

    def write(self, folder: Path) -> None:
        write_rows(folder / "train.jsonl", ({"text": sentence} for sentence in self.train))
        for name, clusters in (("dev", self.dev), ("test", self.test)):
            rows = ({"source": cluster[0], "references": cluster[1:]} for cluster in clusters)
            write_rows(folder / f"{name}.jsonl", rows)

    @classmethod
    def read(cls, folder: Path) -> Self:
        train, dev, test = (read_rows(folder / f"{n}.jsonl") for n in ("train", "dev", "test"))
        held_out = ([(row["source"], *row["references"]) for row in rows] for rows in (dev, test))
        return cls([row["text"] for row in train], *held_out)


@dataclass(frozen=True)
class Clusters:
    """A held-out cluster has its source first. No sentence of it is in `train` or `unpaired`."""

    train: list[Cluster]
    dev: list[Cluster]
    test: list[Cluster]
    unpaired: list[str]  # every sentence that may be trained on, with or without a paraphrase


def sentences_of(clusters: Iterable[Cluster]) -> list[str]:
    return [sentence for cluster in clusters for sentence in cluster]


def leaks(train: Iterable[str], held_out: Iterable[Cluster]) -> list[str]:
    """The held-out sentences that `train` has too, whatever their case, spacing or punctuation."""
    seen = set(map(fingerprint, train))
    return [sentence for sentence in sentences_of(held_out) if fingerprint(sentence) in seen]


def split(corpus: Corpus, settings: Prepare, seed: int) -> Splits:
    """The seed picks the training sentences. Dev and test are the same for every seed."""
    dev, test = (corpus.dev, corpus.test) if corpus.test else _hold_out(corpus.train, settings)
    seen = {"", *map(fingerprint, sentences_of([*dev, *test]))}
    train = []
    for sentence in map(strip, sentences_of(corpus.train)):
        if fingerprint(sentence) not in seen and len(chunks(sentence)) <= settings.max_words:
            seen.add(fingerprint(sentence))
            train.append(sentence)
    generator(seed, "train").shuffle(train)
    test = test[settings.skip :]
    for name, found in (("test", test), ("dev", dev), ("train", train)):
        if (wanted := getattr(settings, name)) > len(found):
            raise InputError(f"prepare.{name} is {wanted}, but {corpus.origin} leaves {len(found)}")
    return Splits(train[: settings.train], list(dev[: settings.dev]), list(test[: settings.test]))


def first_pairs(clusters: Iterable[Cluster]) -> list[tuple[str, str]]:
    """Each source that has a reference, with the first."""
    return [(cluster[0], cluster[1]) for cluster in clusters if len(cluster) > 1]


def split_clusters(corpus: Corpus, dev: int, test: int) -> Clusters:
    """The corpus's own split, or else a fifth of the clusters for test, and `dev` of the others.

    Of the test clusters, at most `test` are returned; none of the rest is trained on.
    """
    train, own_dev, own_test = map(_tidy, (corpus.train, corpus.dev, corpus.test))
    own_dev, own_test = ([c for c in some if len(c) > 1] for some in (own_dev, own_test))
    if not own_test:
        rng = generator(0, "held out")
        drawn = [tuple(rng.sample(c, len(c))) for c in train if len(c) > 1]  # any may be the source
        rng.shuffle(drawn)
        edge = round(TEST_SHARE * len(drawn))
        own_test = drawn[:edge]
        own_dev = _apart_from(own_test, drawn[edge:])[:dev]
    train = _apart_from([*own_dev, *own_test], train)
    paired = [cluster for cluster in train if len(cluster) > 1]
    if min(len(own_dev), len(own_test)) < 2 or not paired:
        raise InputError(
            f"{corpus.origin} is too small: it leaves {len(paired)} clusters for training, "
            f"{len(own_dev)} for dev and {len(own_test)} for test"
        )
    unpaired = list(dict.fromkeys(sentences_of(train)))
    return Clusters(paired, own_dev[:dev], own_test[:test], unpaired)


def _hold_out(
    clusters: Sequence[Cluster], settings: Prepare
) -> tuple[list[Cluster], list[Cluster]]:
    """Draw test, then dev, with no sentence twice, from the clusters with references if it can."""
    tested = settings.skip + settings.test
    wanted = tested + settings.dev
    with_references = [cluster for cluster in clusters if len(cluster) > 1]
    pool = with_references if len(with_references) >= wanted else [c[:1] for c in clusters]
    generator(0, "held out").shuffle(pool)
    seen, chosen = {""}, list[Cluster]()
    for cluster in pool:
        if len(chosen) < wanted and seen.isdisjoint(prints := set(map(fingerprint, cluster))):
            seen |= prints
            chosen.append(tuple(map(strip, cluster)))
    return chosen[tested:], chosen[:tested]


def _tidy(clusters: Iterable[Cluster]) -> list[Cluster]:
    """Without repeats, since a reference that copies its source would reward copying.

    NFKC is what the backbones' tokenisers do to full-width marks in any case.
    """
    tidied = []
    for cluster in clusters:
        distinct: dict[str, str] = {}
        for sentence in cluster:
            sentence = strip(unicodedata.normalize("NFKC", sentence))
            distinct.setdefault(fingerprint(sentence), sentence)
        tidied.append(tuple(text for key, text in distinct.items() if key))
    return tidied


def _apart_from(held_out: Iterable[Cluster], clusters: Sequence[Cluster]) -> list[Cluster]:
    seen = set(map(fingerprint, sentences_of(held_out)))
    return [cluster for cluster in clusters if seen.isdisjoint(map(fingerprint, cluster))]
