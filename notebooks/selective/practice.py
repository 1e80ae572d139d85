"""Pairs with made-up names in them, for a corpus that has too few real ones to teach the tags."""

from collections.abc import Sequence
from random import Random

from paralab import tagging
from paralab.text.words import is_closed_class, words

MOST = 3  # names in a pair, and words in a name
QUOTED = 0.1  # the share of names that stand in quotation marks


def content_words(texts: Sequence[str]) -> list[str]:
    found = {word for text in texts for word in words(text)}
    return sorted(word for word in found if word.isalpha() and not is_closed_class(word))


def with_names(source: str, target: str, stock: Sequence[str], rng: Random) -> tuple[str, str]:
    """Put a tagged name in place of some words that both sides have once.

    A name is random words from `stock`. The model can't guess it, so it learns to copy to the end.
    """
    shared = [
        word
        for word in content_words([source])
        if all(len(tagging.find_phrase(text, word)) == 1 for text in (source, target))
    ]
    names = {}
    for word in rng.sample(shared, min(MOST, len(shared))):
        name = " ".join(rng.choices(stock, k=rng.randint(1, MOST))).title()
        quote = '"' * (rng.random() < QUOTED)
        names[word] = f"{quote}{tagging.OPEN}{name}{tagging.CLOSE}{quote}"

    def rename(text: str) -> str:
        for start, end in reversed(tagging.find_phrases(text, names)):
            text = text[:start] + names[text[start:end]] + text[end:]
        return text

    return rename(source), rename(target)
