"""Where the prose of a document stands, and how to put a new wording back in its place."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from paralab import tagging
from paralab.tagging import Span
from paralab.text.keep import find_kept
from paralab.text.markup import block_tags, code_spans
from paralab.text.protection import automatic_spans

Layout = Literal["lines", "paragraphs", "markdown"]
MAX_DOCUMENT = 2_000_000  # characters

_LINE = re.compile(r"([^\r\n]*+)(?:\r\n?|\n|\Z)")
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?=#|[^\n:=]++[:=]).*?\n(?:\1|\.\.\.) *$", re.S | re.M)
_FIRST_LINE_INDENT = re.compile(r"(?:\A|(?<=\n\n))[ \t]++(?=.++\n\S)")
# Lines of Markdown's extensions, which the parser takes for part of a paragraph.
_DIRECTIVE = re.compile(
    r"\[!\w+\].*|\[[^]^]++\]: ++\S++(?: \".*\")?|(?::::|!!!|\?\?\?).*|\{[%{][^{}]*+[%}]\}"
)
_STARTS_ITEM = re.compile(r"\[\^\w+\]:|[:•] ")
_HARD_BREAK = re.compile(r"(?:  |\\|<br ?/?>)$")
_STOP = re.compile(r"[.!?][\"'”’)*_]*+(?:\s|$)")


@dataclass(frozen=True)
class Passage:
    """Prose that may run over several lines: a paragraph, or the text of a list item."""

    line: int  # of its start, from 1
    place: Span
    written: str  # as it stands in the document
    lines: tuple[str, ...]  # without indents and quotation marks
    gap: str  # what leads from one line to the next, such as "\n> "

    @property
    def text(self) -> str:
        return " ".join(self.lines)

    def fit(self, wording: str | None, keep: Sequence[str] = ()) -> str:
        """A new wording, wrapped as the old one was. With none, the passage as it stands."""
        if wording is None or len(self.lines) == 1:
            return tagging.strip(self.written) if wording is None else wording
        plain, tagged = tagging.parse(self.text)
        whole = find_kept(wording, [*keep, *(span.of(plain) for span in tagged)])
        held = {place for span in (*whole, *automatic_spans(wording)) for place in range(*span)}
        by_sentence = all(_STOP.search(line[-2:]) for line in self.lines[:-1])
        # A line that began with "-" or "3." would start a list, so a letter must follow the break.
        spaces = re.finditer(
            r"(?<=[.!?]) (?=[A-Z])" if by_sentence else r"(?<=\S) (?=[^\W\d_])", wording
        )
        cuts = [-1, *(at.start() for at in spaces if at.start() not in held), len(wording)]
        width = 0 if by_sentence else max(len(tagging.strip(line)) for line in self.lines)
        lines: list[str] = []
        for words in (wording[start + 1 : end] for start, end in pairwise(cuts)):
            fits = lines and len(lines[-1]) + len(words) < width
            lines.append(f"{lines.pop()} {words}" if fits else words)
        return self.gap.join(lines)


def find_passages(text: str, layout: Layout) -> list[Passage]:
    """The prose, in order. Headings, tables, code, HTML blocks and front matter are not in it."""
    lines, passages = [Span(*line.span(1)) for line in _LINE.finditer(text)], []
    for opening, inline in pairwise(_blocks(text, layout)):
        if opening.type == "paragraph_open" and inline.map and _may_change(inline.content):
            for run in _runs(text, lines, inline.map[0], inline.content):
                numbers, parts = zip(*run, strict=True)
                place = Span(parts[0].start, parts[-1].end)
                gap = text[parts[0].end : parts[1].start].lstrip(" \t") if parts[1:] else ""
                own = tuple(part.of(text) for part in parts)
                passages.append(Passage(numbers[0] + 1, place, place.of(text), own, gap))
    return passages


def around(text: str, passages: Sequence[Passage]) -> list[str]:
    """What stands before each passage, and after the last. Outside code, its tags are removed."""
    edges = [0, *(edge for passage in passages for edge in passage.place), len(text)]
    code = _lines_of(text, "markdown", ("fence", "code_block")) + code_spans(text)
    literal = {place for span in code for place in range(*span)}

    def untagged(start: int, end: int) -> str:
        return tagging.TAG.sub(
            lambda tag: tag[0] * (start + tag.start() in literal), text[start:end]
        )

    return list(map(untagged, edges[::2], edges[1::2]))


def when_wrapped(text: str, wrapped: str, start: int) -> list[int]:
    """Where each character of `text` stands, if its `wrapped` form begins at `start`."""
    places, at = [], 0
    for character in text:
        at = at if character.isspace() else wrapped.find(character, at)
        places.append(start + at)
        at += not character.isspace() or wrapped[at : at + 1].isspace()
    return places


def fixed_blocks(text: str) -> list[Span]:
    """In plain text: the code blocks, tables and front matter."""
    return _lines_of(text, "lines", ("fence", "code_block", "table_open", "front_matter"))


def without_structure(text: str) -> str:
    """The text with line breaks over its fixed blocks and block tags, so that offsets hold."""
    for find in (fixed_blocks, block_tags):
        characters = list(text)
        for start, end in find(text):
            characters[start:end] = "\n" * (end - start)
        text = "".join(characters)
    return text


def looks_wrapped(text: str) -> bool:
    """Whether a sentence seems to run on into the next line. A list of short phrases does not."""
    return any(
        len(line) >= 30
        and (line[-1].isalnum() or line[-1] == ",")
        and following[:1].islower()
        and bool(_STOP.search(f"{line} {following}") or line[0].isupper())
        for line, following in pairwise(map(str.strip, text.splitlines()))
    )


def _lines_of(text: str, layout: Layout, kinds: Sequence[str]) -> list[Span]:
    lines = [Span(*line.span(1)) for line in _LINE.finditer(text)]
    found = (block.map for block in _blocks(text, layout) if block.type in kinds)
    return [Span(lines[first].start, lines[last - 1].end) for first, last in filter(None, found)]


def _blocks(text: str, layout: Layout) -> list[Token]:
    text, front = re.sub(r"\r\n?", "\n", text), []
    if match := _FRONT_MATTER.match(text):
        count = match[0].count("\n")
        front, text = [Token("front_matter", "", 0, map=[0, count + 1])], text[match.end() :]
        text = "\n" * count + text
    if layout != "markdown":  # an indent on every line, or on a paragraph's first, is not code
        text = _FIRST_LINE_INDENT.sub("", textwrap.dedent(text))
    parser = MarkdownIt("commonmark", {"html": layout != "lines"}).enable("table")
    return front + parser.disable("inline").parse(text)


def _may_change(paragraph: str) -> bool:
    """Not displayed maths, nor code that spells out a tag, which would be taken for one."""
    code = " ".join(span.of(paragraph) for span in code_spans(paragraph))
    return not re.search(r"(?m)^ *\$\$", paragraph) and tagging.strip(code) == code


def _runs(
    text: str, lines: Sequence[Span], first: int, content: str
) -> Iterator[list[tuple[int, Span]]]:
    """A paragraph's line numbers and places, parted at each break that means something."""
    run: list[tuple[int, Span]] = []
    for number, line in enumerate(content.split("\n"), first):
        own = _HARD_BREAK.sub("", line).strip()
        start = text.rfind(own, *lines[number])
        is_prose = own and start >= 0 and not _DIRECTIVE.fullmatch(own)
        if run and (not is_prose or _STARTS_ITEM.match(own)):
            yield run
            run = []
        if is_prose:
            run.append((number, Span(start, start + len(own))))
        if run and _HARD_BREAK.search(line):
            yield run
            run = []
    if run:
        yield run
