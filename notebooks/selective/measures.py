"""Paper B's scores, and the controls that go with them. No model is loaded here."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np

from paralab import metrics, tagging
from paralab.metrics import Array
from paralab.scorers.tally import Scorecard
from paralab.tagging import Span
from paralab.text.words import is_unspaced, word_offsets, words

Spans = Sequence[Sequence[Span]]
SPANS = ("tags_kept", "copies", "tags_kept_reworded")  # a copy keeps every span: read all three


def rouge2_recall(candidate: str, references: Sequence[str]) -> float:
    """The share of a reference's word pairs that the candidate has, for the best reference."""

    def pairs(text: str) -> Counter[tuple[str, str]]:
        return Counter(zip(words(text), words(text)[1:], strict=False))

    own = pairs(candidate)
    return max((own & wanted).total() / max(1, wanted.total()) for wanted in map(pairs, references))


def scorecard(
    clusters: Sequence[Sequence[str]], texts: Sequence[str], spans: Spans | None = None
) -> Scorecard:
    """R, R vs. S and T% of table 1; R as F1; and the share of copies."""
    card, rows = Scorecard(len(texts)), list(zip(clusters, texts, strict=True))
    card.add_mean("r", [rouge2_recall(text, own[1:]) for own, text in rows])
    card.add_mean("r_f1", [metrics.rouge(text, own[1:])["rouge2"] for own, text in rows])
    card.add_mean("r_vs_s", [rouge2_recall(text, own[:1]) for own, text in rows])
    if spans:
        tagged = [tagging.insert(own[0], some) for own, some in zip(clusters, spans, strict=True)]
        card.add_share("tags_kept", list(map(tagging.check, tagged, texts)))
    card.add_copies([own[0] for own in clusters], texts)
    return card


def by_cluster(card: Scorecard, owners: Sequence[int]) -> Scorecard:
    """A row for each cluster, so that an interval draws its sentences together."""
    numbers, grouped = np.unique(owners, return_inverse=True)[1], Scorecard(len(set(owners)))
    for name in card.columns.keys() & {"r", "acceptable", *SPANS}:
        rows, total = card.columns[name]
        counts = rows if rows.ndim == 2 else [(total(row) / 100, 1) for row in rows[:, None]]
        sums = np.zeros((numbers[len(rows) - 1] + 1, 2))
        np.add.at(sums, numbers[: len(rows)], counts)
        grouped.add_share(name, sums.tolist())
    return grouped


def add_scripts(
    card: Scorecard, sources: Sequence[str], texts: Sequence[str], spans: Spans
) -> None:
    """The shares of words in Chinese and in Latin letters. Spans are copied, and don't count."""
    counts = []
    for source, text, own in zip(sources, texts, spans, strict=True):
        for span in tagging.merge(own):
            text = text.replace(span.of(source), " ", 1)
        written = [word for word in words(text) if not word.isdigit()]
        chinese = sum(map(is_unspaced, written))
        latin = sum(word[0] < "\u0250" for word in written)
        counts.append((chinese, latin, len(written)))
    card.add_share("chinese", [(chinese, whole) for chinese, _, whole in counts])
    card.add_share("latin", [(latin, whole) for _, latin, whole in counts])


def words_within(text: str, spans: Sequence[Span]) -> list[Span]:
    return [Span(*at) for at in word_offsets(text) if any(span.overlaps(*at) for span in spans)]


def matches(found: Spans, wanted: Spans) -> Array:
    """For each sentence: how many spans are exactly right, were found, and were wanted."""
    pairs = zip(found, wanted, strict=True)
    return np.array([(len({*a} & {*b}), len(a), len(b)) for a, b in pairs], dtype=float)


def f1(rows: Array) -> float:
    """In per cent, from the rows of `matches`."""
    right, found, wanted = rows.sum(0)
    return float(200 * right / (found + wanted)) if right else 0.0


def moved(text: str, spans: Sequence[Span], rng: Random) -> list[Span]:
    """As many spans, of as many words each, at random places."""
    offsets = word_offsets(text)
    lengths = [len(words_within(text, [span])) for span in spans]
    pieces = lengths + [0] * (len(offsets) - sum(lengths))  # 0 stands for a word outside the spans
    rng.shuffle(pieces)
    found, first = [], 0
    for length in pieces:
        if length:
            found.append(Span(offsets[first][0], offsets[first + length - 1][1]))
        first += length or 1
    return found
