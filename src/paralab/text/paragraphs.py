"""Taking a user's text apart into sentences, and putting their paraphrases back in place."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from paralab import tagging
from paralab.errors import InputError
from paralab.tagging import Span
from paralab.text import documents
from paralab.text.documents import MAX_DOCUMENT, Layout, Passage
from paralab.text.keep import find_kept
from paralab.text.manner import in_ordinary_case, in_the_manner_of
from paralab.text.protection import automatic_spans
from paralab.text.result import Result
from paralab.text.sentences import split_sentences
from paralab.text.slots import find_again
from paralab.text.words import words

MAX_CHARACTERS = 20_000
WRAPPED = "it looks hard-wrapped, and each line was read alone: the layout 'paragraphs' joins them"


@dataclass
class Sentence:
    place: Span
    text: str  # in ordinary case, as are its paraphrases
    spans: list[Span]
    marked: list[Span] = field(default_factory=list)  # by the taggers
    paraphrases: list[tuple[str, float]] = field(default_factory=list)  # text and score, best first
    note: str | None = None


@dataclass
class Paragraph:
    """A text in which a line break ends a sentence."""

    source: str  # as it was given
    text: str = ""  # without tags
    sentences: list[Sentence] = field(default_factory=list)
    note: str | None = None

    def result(self, n: int) -> Result:
        """The k-th paraphrase takes each sentence's k-th, or its best if it has fewer."""
        sentences, notes = self.sentences, self.notes()
        count = max((len(sentence.paraphrases) for sentence in sentences), default=0)
        if 0 < count < n:
            notes.append(f"found {count} of the {n} paraphrases asked for")
        paraphrases: list[dict[str, Any]] = []
        for k in range(count):
            text, spans = self.wording(k)
            kept = [{"text": span.of(text), **span._asdict()} for span in spans]
            paraphrases.append({"text": text, "score": _score(sentences, k), "spans": kept})
        paraphrases.sort(key=lambda one: -one["score"])
        return Result(source=self.source, paraphrases=paraphrases, note="; ".join(notes) or None)

    def notes(self) -> list[str]:
        return [*filter(None, [self.note])] + [
            f"sentence {number}: {sentence.note}" if len(self.sentences) > 1 else sentence.note
            for number, sentence in enumerate(self.sentences, 1)
            if sentence.note
        ]

    def wording(self, k: int) -> tuple[str, list[Span]]:
        """The k-th paraphrase, and the places in it of the source's spans, in their order."""
        text, spans, read = "", list[Span](), 0
        for sentence in self.sentences:
            new = written = sentence.place.of(self.text)
            own = tagging.merge([*sentence.spans, *sentence.marked])
            if sentence.paraphrases:
                new = in_the_manner_of(written, sentence.spans, _kth(sentence, k)[0])
                own = list(find_again(written, own, new).values())
            text += self.text[read : sentence.place.start]
            spans += [Span(len(text) + start, len(text) + end) for start, end in own]
            text, read = text + new, sentence.place.end
        return text + self.text[read:], spans


@dataclass
class Document(Paragraph):
    """A text in which a sentence may run over several lines. Each passage is a paragraph."""

    parts: list[tuple[Passage, Paragraph]] = field(default_factory=list)
    keep: Sequence[str] = ()

    def notes(self) -> list[str]:
        return [
            f"line {passage.line}: {note}" if len(self.parts) > 1 else note
            for passage, part in self.parts
            for note in part.notes()
        ]

    def wording(self, k: int) -> tuple[str, list[Span]]:
        *before, after = documents.around(self.source, [passage for passage, _ in self.parts])
        text, spans = "", list[Span]()
        for fixed, (passage, part) in zip(before, self.parts, strict=True):
            changed = any(sentence.paraphrases for sentence in part.sentences)
            new, own = part.wording(k)
            fitted = passage.fit(new if changed else None, self.keep)
            at = documents.when_wrapped(new, fitted, len(text) + len(fixed))
            spans += [Span(at[start], at[end - 1] + 1) for start, end in own]
            text += fixed + fitted
        return text + after, spans


def take_apart(
    source: object, keep: Sequence[str], lang: str, layout: Layout = "lines"
) -> Paragraph:
    """Find the sentences and their spans: tagged, named in `keep`, or protected by their form."""
    if not isinstance(source, str):
        note = "the text is missing" if source is None else f"not text but {type(source).__name__}"
        return Paragraph("" if source is None else str(source), note=note)
    if len(source) > (limit := MAX_CHARACTERS if layout == "lines" else MAX_DOCUMENT):
        return Paragraph(source, note=f"the text is over the limit of {limit:,} characters")
    if layout == "lines":
        return _by_lines(source, keep, lang)
    passages = documents.find_passages(source, layout)
    parts = [(passage, take_apart(passage.text, keep, lang)) for passage in passages]
    if not parts:
        return Paragraph(source, note="the text has no prose")
    sentences = [sentence for _, part in parts for sentence in part.sentences]
    return Document(source, sentences=sentences, parts=parts, keep=keep)


def _by_lines(source: str, keep: Sequence[str], lang: str) -> Paragraph:
    try:
        source.encode()
        text, spans = tagging.parse(source)
    except UnicodeEncodeError as error:
        return Paragraph(source, note=f"character {error.start + 1} is not valid Unicode")
    except InputError as error:
        return Paragraph(source, note=str(error))
    prose = documents.without_structure(text)
    spans = tagging.merge(spans + find_kept(prose, keep) + automatic_spans(prose))
    starts, ends = [span.start for span in spans], [span.end for span in spans]
    sentences = []
    for at in split_sentences(prose, lang, spans):
        inside = spans[bisect_right(ends, at.start) : bisect_left(starts, at.end)]
        own = [Span(start - at.start, end - at.start) for start, end in inside]
        if words(at.of(text)):
            sentences.append(Sentence(at, in_ordinary_case(at.of(text), own), own))
    if not sentences:
        return Paragraph(source, note=f"the text has no {'prose' if words(text) else 'words'}")
    return Paragraph(source, text, sentences, WRAPPED if documents.looks_wrapped(prose) else None)


def _kth(sentence: Sentence, k: int) -> tuple[str, float]:
    own = sentence.paraphrases or [(sentence.text, 0.0)]
    return own[k if k < len(own) else 0]


def _score(sentences: Sequence[Sentence], k: int) -> float:
    return round(100 * fmean(_kth(sentence, k)[1] for sentence in sentences), 1)
