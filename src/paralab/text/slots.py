"""Labelled spans of a training sentence, and where they stand in its paraphrase."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from os.path import commonprefix

from paralab.errors import InputError
from paralab.tagging import Span, find_phrase

# [value](slot), Rasa's [value]{"entity": "slot"}, and our own tags.
_INLINE = re.compile(
    r"((?<!!)\[)([^\[\]]++)(\](?:\([^()]*+\)|\{[^{}]*+\}))|(<tag>)([^<]++)(</tag>)",
    re.IGNORECASE,
)
BIO_TAG = re.compile(r"O|[BIESLU]-\S+")
Marks = dict[Span, tuple[str, str]]  # each slot, with what is written before it and after it
Tagged = dict[Span, list[tuple[str, str]]]  # each slot's words, with their tags


def find_again(source: str, spans: Sequence[Span], text: str) -> dict[Span, Span]:
    """Each span's place in `text`. Of several, it takes the one with the likest surroundings."""

    def places(span: Span) -> list[Span]:
        inside_words = re.finditer(re.escape(own := span.of(source)), text)
        return find_phrase(text, own) or [Span(*found.span()) for found in inside_words]

    def merit(pair: tuple[Span, Span]) -> tuple[int, int]:
        old, new = pair
        before = commonprefix([source[: old.start][::-1], text[: new.start][::-1]])
        after = commonprefix([source[old.end :], text[new.end :]])
        return old.end - old.start, len(before) + len(after)

    placed: dict[Span, Span] = {}
    for old, new in sorted(((s, at) for s in spans for at in places(s)), key=merit, reverse=True):
        if old not in placed and not any(new.overlaps(*taken) for taken in placed.values()):
            placed[old] = new
    return dict(sorted(placed.items()))


def read_inline(marked: str) -> tuple[str, Marks]:
    text, slots, read = "", Marks(), 0
    for found in _INLINE.finditer(marked):
        before, value, after = filter(None, found.groups())
        text += marked[read : found.start()] + value
        slots[Span(len(text) - len(value), len(text))], read = (before, after), found.end()
    return text + marked[read:], slots


def write_inline(text: str, slots: Mapping[Span, tuple[str, str]]) -> str:
    for (start, end), (before, after) in sorted(slots.items(), reverse=True):
        text = f"{text[:start]}{before}{text[start:end]}{after}{text[end:]}"
    return text


def read_bio(words: Sequence[str], tags: Sequence[str]) -> tuple[str, Tagged]:
    """Neighbouring slots make one span, since they move as one. Their tags go along unread."""
    if len(words) != len(tags):
        raise InputError(f"{len(words)} words but {len(tags)} tags")
    if odd := [tag for tag in tags if not BIO_TAG.fullmatch(tag)]:
        raise InputError(f"{odd[0]!r} is not a tag like O or B-city")
    text, slots = "", Tagged()
    for outside, run in groupby(zip(words, tags, strict=True), lambda pair: pair[1] == "O"):
        start, pairs = len(text), list(run)
        text += "".join(f"{word} " for word, _ in pairs)
        if not outside:
            slots[Span(start, len(text) - 1)] = pairs
    return text[:-1], slots


def write_bio(text: str, slots: Tagged, tokenised: bool) -> list[tuple[str, str]]:
    """Words with their tags. If the source was `tokenised`, a mark after a word stands alone."""

    def outside(part: str) -> list[tuple[str, str]]:
        part = re.sub(r"(?<=\w)(?=[.,;:!?](\s|$))", " " * tokenised, part)
        return [(word, "O") for word in part.split()]

    pairs, read = [], 0
    for span, own in sorted(slots.items()):
        pairs += outside(text[read : span.start]) + own
        read = span.end
    return pairs + outside(text[read:])
