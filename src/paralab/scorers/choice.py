"""The paraphraser's choice: of the candidates that are safe, one that is likely and much changed.

The constants were chosen on dev, against blind readings: see docs/method.md.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from paralab.metrics import self_bleu
from paralab.scorers.classifier import Pairs, Verdict
from paralab.text.words import fingerprint, words

SURE = 0.93  # the least that the checker must give a safe candidate
READ = 8  # the likeliest candidates, which the checker reads, for each that is asked for
PULL = 24.0  # nats that a wholly new wording is worth, when `change` is 1
_ARTICLES = frozenset(["a", "an", "the"])
_SPELT_OUT = {
    r"\b(can't|cannot)": "can not",
    r"\bwon't": "will not",
    r"n't\b": " not",
    r"'re\b": " are",
    r"'m\b": " am",
    r"'ve\b": " have",
    r"'ll\b": " will",
    r"'d\b": " would",
    r"\b(it|he|she|that|there|here|what|who|where|when|why|how)'s": r"\1 is",
}
Pool = Mapping[str, float]  # candidates, and their log-probabilities


class Offer(NamedTuple):
    text: str
    score: float  # from 0 to 1
    verdict: Verdict = Verdict()

    def doubts(self) -> list[str]:
        return self.verdict.doubts(SURE)


def gist(text: str) -> str:
    """Equal for texts that differ in no more than case, punctuation, articles and contractions."""
    plain = " ".join(word for word in words(text) if word not in _ARTICLES)
    for short, long in _SPELT_OUT.items():
        plain = re.sub(short, long, plain)
    return fingerprint(plain)


def rewordings(source: str, pool: Pool) -> list[str]:
    """The real ones, likeliest first. Of two with one gist, the likelier stands for both."""
    distinct: dict[str, str] = {}
    for text in sorted(pool, key=lambda text: -pool[text]):
        distinct.setdefault(gist(text), text)
    return [text for own, text in distinct.items() if own not in ("", gist(source))]


def weigh(source: str, pool: Pool, verdicts: Mapping[str, Verdict], change: float) -> list[Offer]:
    """Best first. The checker's odds fall with the model's doubt, and with what stays the same."""
    merits = {text: pool[text] - PULL * change**2 * self_bleu(source, text) for text in verdicts}
    offers = []
    for text, verdict in verdicts.items():
        good = verdict.acceptable * math.exp(merits[text] - max(merits.values()))
        offers.append(Offer(text, good and good / (good + (1 - verdict.acceptable)), verdict))
    return sorted(offers, key=lambda offer: -offer.score)


def choose(
    sources: Sequence[str],
    pools: Sequence[Pool],
    checker: Callable[[Pairs], list[Verdict]],
    n: int,
    change: float,
) -> list[list[Offer]]:
    """Each source's best `n` safe candidates; or else one with doubts, if the checker passes it."""
    fields = [rewordings(*own)[: READ * n] for own in zip(sources, pools, strict=True)]
    pairs = [(s, text) for s, texts in zip(sources, fields, strict=True) for text in texts]
    verdicts, chosen = dict(zip(pairs, checker(pairs), strict=True)), []
    for source, pool, texts in zip(sources, pools, fields, strict=True):
        offers = weigh(source, pool, {text: verdicts[source, text] for text in texts}, change)
        passed = [offer for offer in offers if offer.verdict.acceptable >= 0.5]
        chosen.append([offer for offer in passed if not offer.doubts()][:n] or passed[:1])
    return chosen
