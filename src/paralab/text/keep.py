"""The phrases that a user asks to keep, however their apostrophes, spaces and accents are typed."""

import unicodedata
from collections.abc import Iterable, Sequence

import regex

from paralab import tagging
from paralab.errors import InputError
from paralab.tagging import Span

_CHARACTER = regex.compile(r"(\s++)|\X")
_PLAIN = str.maketrans("‘’‚ʼ´′“”„‐‑–−", "''''''\"\"\"----", "\xad\u200b\u2060\ufeff")


def phrases_of(keep: str | Iterable[str]) -> list[str]:
    phrases = [keep] if isinstance(keep, str) else list(keep)
    if not all(isinstance(phrase, str) and phrase.strip() for phrase in phrases):
        raise InputError(f"keep needs phrases that are not blank, not {phrases!r}")
    return phrases


def find_kept(text: str, phrases: Sequence[str]) -> list[Span]:
    """Each place where a phrase stands as whole words, in its letter case."""
    if not phrases:
        return []
    folded, places = _fold(text)
    found = tagging.find_phrases(folded, (_fold(phrase)[0].strip() for phrase in phrases))
    return tagging.merge(Span(places[start].start, places[end - 1].end) for start, end in found)


def unmatched(phrases: Sequence[str], texts: Iterable[str]) -> list[str]:
    """Those of the phrases that stand in none of the texts."""
    missing = {phrase: _fold(phrase)[0].strip() for phrase in phrases}
    for text in texts:
        if not missing:
            break
        folded, _ = _fold(tagging.strip(text))
        missing = {key: own for key, own in missing.items() if not tagging.find_phrase(folded, own)}
    return list(missing)


def _fold(text: str) -> tuple[str, list[Span]]:
    """The text in one plain form, and where each of its characters came from."""
    forms, places = [], []
    for match in _CHARACTER.finditer(text):
        if match[1]:
            forms.append("\n" if match[1].count("\n") > 1 else " ")
        else:
            forms.append(unicodedata.normalize("NFKC", match[0].translate(_PLAIN)))
        places += [Span(*match.span())] * len(forms[-1])
    return "".join(forms), places
