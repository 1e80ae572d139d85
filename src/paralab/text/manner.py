"""Capitals and punctuation as the writer had them.

A model misreads ALL CAPS, and tidies up lower-case text unasked. So it gets ordinary case, and
its paraphrase is given the manner of the source afterwards. Spans are left alone both ways.
"""

import re
from collections.abc import Callable, Sequence

from paralab.tagging import Span, find_phrases
from paralab.text.words import is_unspaced, words

_MARKS = ".,;:!?"
_CLAUSE_MARK = re.compile(rf"[{_MARKS}]++(?!\S)")


def in_ordinary_case(sentence: str, spans: Sequence[Span]) -> str:
    """The sentence as the model should read it. Its length is the same, so the spans still fit."""
    if not _shouts(_free(sentence, spans)):
        return sentence

    def lower(part: str) -> str:
        return re.sub(r"\bi\b", "I", "".join(c.lower()[0] for c in part))

    calm = _outside(sentence, spans, lower)
    first = next(place for place, character in enumerate(sentence) if character.isalnum())
    return calm[:first] + sentence[first] + calm[first + 1 :]


def in_the_manner_of(sentence: str, spans: Sequence[Span], paraphrase: str) -> str:
    """All capitals, no capitals, no punctuation or no full stop, if the sentence has it so."""
    free = _free(sentence, spans)
    kept = find_phrases(paraphrase, {span.of(sentence) for span in spans})
    bare = not _CLAUSE_MARK.search(free)

    def restyle(part: str) -> str:
        if _shouts(free):
            return part.upper()
        if free.islower() and (free[0].islower() or (bare and sentence.islower())):
            return _CLAUSE_MARK.sub("", part.lower()) if bare else part.lower()
        return part

    # A list item or a heading has no full stop, and a colon leads into what follows.
    if re.search(r"[\w,:]\Z", sentence):
        last = kept[-1].end if kept else 0
        ending = re.sub(r"[^,:]", "", free[-1])
        paraphrase = paraphrase[:last] + paraphrase[last:].rstrip(_MARKS) + ending
    # "play Adele" starts in lower case. A word that the sentence capitalises may be a name.
    first = re.match(r"(?!I\b)[A-Z][a-z]*\b", paraphrase)
    movable = first and not find_phrases(sentence, [first[0]])
    if movable and free[0].islower() and not (kept and kept[0].start == 0):
        paraphrase = paraphrase[0].lower() + paraphrase[1:]
    return _outside(paraphrase, kept, restyle)


def _shouts(free: str) -> bool:
    """An "I" between spans is no sign of it, and nor is an acronym in Chinese."""
    return free.isupper() and not is_unspaced(free) and any(len(word) > 1 for word in words(free))


def _free(text: str, spans: Sequence[Span]) -> str:
    """The text with a sign that has no case in the place of each span."""
    return "#".join(_between(text, spans))


def _outside(text: str, spans: Sequence[Span], change: Callable[[str], str]) -> str:
    inside = [*(span.of(text) for span in spans), ""]
    return "".join(change(a) + b for a, b in zip(_between(text, spans), inside, strict=True))


def _between(text: str, spans: Sequence[Span]) -> list[str]:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
