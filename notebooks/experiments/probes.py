"""Word-level measures of what a paraphrase did, and the small edits that put a system to a test."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple

from lemminflect import getAllLemmas, getInflection
from sacrebleu import sentence_bleu

from paralab.corruption import split_ending
from paralab.metrics import rouge
from paralab.scorers.tally import Scorecard
from paralab.seeding import generator
from paralab.text.words import is_closed_class, join_chunks, word_offsets, words

_AGREEING = {"is": "are", "does": "do", "has": "have", "was": "were"}
_BEFORE_BARE_VERB = {"do", "can", "could", "should", "would", "will", "must"}


def reordering(source: str, candidate: str) -> float:
    """Of the pairs of words that occur once in both, the share that changed places."""
    before, after = words(source), words(candidate)
    places = [after.index(w) for w in before if before.count(w) == after.count(w) == 1]
    pairs = list(combinations(places, 2))
    return sum(first > second for first, second in pairs) / len(pairs) if pairs else 0.0


def new_words(source: str, candidate: str) -> list[str]:
    known = set(words(source))
    return [word for word in words(candidate) if word not in known]


def recases(source: str, candidate: str) -> bool:
    """Whether a word came back in another letter case, other than by starting the sentence."""
    before, after = ([text[a:b] for a, b in word_offsets(text)] for text in (source, candidate))
    folded = {word.casefold() for word in before[1:]}
    return any(word not in before and word.casefold() in folded for word in after[1:])


def reinflects(source: str, candidate: str) -> bool:
    """Whether a word of the source came back in another inflection."""
    lemmas = {lemma for word in new_words(candidate, source) for lemma in _lemmas(word)}
    return any(lemmas & _lemmas(word) for word in new_words(source, candidate))


def _lemmas(word: str) -> set[str]:
    return {lemma for group in getAllLemmas(word).values() for lemma in group}


class Mistake(NamedTuple):
    text: str
    kind: str
    right: str
    wrong: str


def add_mistake(sentence: str, rng: Random) -> Mistake | None:
    """The sentence with one of the three errors of paper A's appendix B, if any of them fits."""
    spans, present = word_offsets(sentence), words(sentence)
    found: dict[str, list[Mistake]] = {}
    for i, (start, end) in enumerate(spans):
        right = sentence[start:end]
        for kind, wrong in _wrong_forms(present[max(0, i - 2) : i], right):
            # Both forms must be told from every other word when the output is searched for them.
            if wrong not in present and present.count(right) == 1:
                mistake = Mistake(sentence[:start] + wrong + sentence[end:], kind, right, wrong)
                found.setdefault(kind, []).append(mistake)
    return rng.choice(found[rng.choice(sorted(found))]) if found else None


def _wrong_forms(before: list[str], word: str) -> Iterator[tuple[str, str]]:
    if word in _AGREEING:
        yield "agreement", _AGREEING[word]
    lemmas = getAllLemmas(word)
    if before[-1:] in (["a"], ["an"]) and lemmas.get("NOUN") == (word,) and "ADJ" not in lemmas:
        yield "number", getInflection(word, "NNS")[0]
    # "how to learn" and "can I learn"; after another "to", the -ing form may be right.
    bare = before == ["how", "to"] or (
        before[-1:] in (["i"], ["we"], ["you"]) and before[0] in _BEFORE_BARE_VERB
    )
    if bare and word in lemmas.get("VERB", ()) and word.islower():
        yield "inflection", getInflection(word, "VBG")[0]


def commonest(sentences: Iterable[str], count: int) -> set[str]:
    found = Counter(word for sentence in sentences for word in words(sentence))
    return {word for word, _ in found.most_common(count)}


def synonym_swaps(
    sentence: str, synonyms: Mapping[str, Sequence[str]], count: int, rng: Random
) -> list[str]:
    """Up to `count` sentences that each differ from this one in a single word."""
    swaps = [
        sentence[:start] + other + sentence[end:]
        for start, end in word_offsets(sentence)
        if not is_closed_class(word := sentence[start:end])
        for other in synonyms.get(word, ())
    ]
    return rng.sample(swaps, min(count, len(swaps)))


def closest(candidates: Sequence[str], references: Sequence[str], metric: str) -> str:
    """The candidate that a metric likes best once it has seen the references (paper A, 3.4)."""
    if metric == "bleu":
        return max(candidates, key=lambda text: sentence_bleu(text, references).score)
    return max(candidates, key=lambda text: rouge(text, references)[metric])


def corrupt_lm(
    sentence: str,
    rng: Random,
    common: Collection[str],
    synonyms: Callable[[str], Sequence[str]],
    replacement: float = 0.2,
) -> str:
    """The CorruptLM baseline: drop the `common` words, and swap some others for synonyms."""
    pieces, ending = split_ending(sentence)
    rare = [piece for piece in pieces if any(word not in common for word in words(piece))]
    noisy = []
    for piece in rare or pieces[:1]:
        choices = synonyms(" ".join(words(piece)))
        noisy.append(rng.choice(choices) if choices and rng.random() < replacement else piece)
    return join_chunks(noisy) + ending


def add_shape(card: Scorecard, sources: Sequence[str], texts: Sequence[str]) -> None:
    """How long the outputs are against their sources, and how far their word order has changed."""
    pairs = list(zip(sources, texts, strict=True))
    distances = [reordering(*pair) for pair in pairs]
    card.add_share("length", [(len(words(text)), len(words(source))) for source, text in pairs])
    card.add_mean("pairs_swapped", distances)
    card.add_mean("outputs_reordered", [distance > 0 for distance in distances])


def plant_mistakes(sources: Sequence[str], seed: int) -> list[Mistake]:
    """One in each source that a rule fits."""
    planted = (add_mistake(text, generator(seed, "mistake", text)) for text in sources)
    return [mistake for mistake in planted if mistake]


def add_repairs(card: Scorecard, mistakes: Sequence[Mistake], texts: Sequence[str]) -> None:
    pairs = list(zip(mistakes, map(words, texts), strict=True))
    card.add_mean("error_gone", [m.wrong not in output for m, output in pairs])
    card.add_mean(
        "error_mended", [m.wrong not in output and m.right in output for m, output in pairs]
    )
