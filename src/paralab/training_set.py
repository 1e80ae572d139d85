"""Enlarge a training set with paraphrases that keep each row's labels and slots."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Any, Self

from tqdm.auto import tqdm

from paralab import tagging
from paralab.errors import InputError
from paralab.files import rows as tables
from paralab.files.storage import Row
from paralab.paraphraser import BATCH, DOUBTED, Paraphraser
from paralab.tagging import Span, find_phrase
from paralab.text import slots
from paralab.text.keep import phrases_of
from paralab.text.words import fingerprint

ORIGIN = "source_row"
Cells = Mapping[str, Any]
Paraphrase = Callable[[list[str]], Sequence[Mapping[str, Any]]]
_NUMBER = r"(\d+|zero|one|two|three|four|five|six|seven|eight|nine|ten)"
_NUMBERS = re.compile(rf"(.* )?{_NUMBER}\|( \S+){{1,3}} \|{_NUMBER}( .*)?", re.IGNORECASE)
_BARE_QUESTION = re.compile(
    r"(what|who|where|when|why|how|which|is|are|was|will|would|can|could|should|does|did"
    r"|do (i|you|we))\b[^.?!]*\w",
    re.IGNORECASE,
)
log = logging.getLogger("paralab")


def _as_asked(text: str, spans: Iterable[Span]) -> str:
    """With its slots tagged, and with what the model would otherwise get wrong.

    It turns a question that has no mark into a statement. And two numbers swap roles, or merge,
    unless the words between them stay, as in "one out of six".
    """
    spans = sorted(spans)
    between = [
        Span(a.end, b.start)
        for a, b in pairwise(spans)
        if _NUMBERS.fullmatch(f"{a.of(text)}|{text[a.end : b.start]}|{b.of(text)}")
    ]
    return tagging.insert(text, spans + between) + "?" * bool(_BARE_QUESTION.fullmatch(text))


def _words(cell: object) -> list[str]:
    """Of a text, or of a list of words."""
    if isinstance(cell, list):
        return cell if all(isinstance(word, str) for word in cell) else []
    return cell.split() if isinstance(cell, str) else []


@dataclass(frozen=True)
class TrainingSet:
    """Rows, and which of their columns hold the text, any BIO tags, and a new row's origin."""

    rows: Sequence[Cells]
    column: str
    tags: str | None
    origin: str

    @classmethod
    def of(cls, rows: Sequence[Cells], column: str) -> Self:
        names = list(dict.fromkeys(name for row in rows for name in row))
        if column not in names:
            raise InputError(f"there is no column {column!r}; the columns are {names}")
        others = [name for name in names if name != column and _holds_tags(rows, name)]
        tags = others.pop(0) if others else None
        others += [n for n in names if n not in (column, tags) and _follows_words(rows, n, column)]
        if others:
            raise InputError(
                f"the column {others[0]!r} has a value for each word, and a paraphrase has other "
                "words. Only one column of tags like O and B-city can follow them: remove the rest"
            )
        origins = (ORIGIN if k == 1 else f"{ORIGIN}_{k}" for k in count(1))
        return cls(rows, column, tags, next(name for name in origins if name not in names))

    def read(self, row: Cells) -> tuple[str, dict[Span, Any]]:
        """A row's plain text, and its slots."""
        cell = row.get(self.column)
        cells = {self.column: " ".join(_words(cell))} if isinstance(cell, list) else row
        text, problem = tables.Row("", cells).text(self.column)
        if problem or not text.strip():
            raise InputError(problem or "the text is empty")
        if self.tags:
            return slots.read_bio(_words(cell), _words(row.get(self.tags)))
        return slots.read_inline(text)

    def problem(self, row: Cells) -> str | None:
        """Why a row can have no paraphrase."""
        try:
            tagging.parse(tagging.insert(*self.read(row)))
        except InputError as error:
            return str(error)
        return None

    def reword(self, rows: Sequence[Cells], paraphrase: Paraphrase) -> list[list[Row]]:
        """For each row, the cells that each of its safe paraphrases changes."""
        usable = {i: self.read(row) for i, row in enumerate(rows) if not self.problem(row)}
        results = paraphrase([_as_asked(*own) for own in usable.values()]) if usable else []
        found: list[list[Row]] = [[] for _ in rows]
        for i, result in zip(usable, results, strict=True):
            if DOUBTED not in (result["note"] or ""):
                changes = (self._changes(rows[i], one["text"]) for one in result["paraphrases"])
                found[i] = list(filter(None, changes))
        return found

    def _changes(self, row: Cells, text: str) -> Row | None:
        """None if a slot's words now stand in more places, since then its own is a guess."""
        source, own = self.read(row)
        if _BARE_QUESTION.fullmatch(source):
            text = re.sub(r"\?$|,(?= )" if "," not in source else r"\?$", "", text)
        places, values = slots.find_again(source, list(own), text), (s.of(source) for s in own)
        spread = any(len(find_phrase(text, v)) > len(find_phrase(source, v)) for v in values)
        if spread or len(places) < len(own):
            return None
        moved = {places[span]: slot for span, slot in own.items()}
        if self.tags:
            pairs = slots.write_bio(text, moved, bool(re.search(r" [.,;:!?]( |$)", source)))
            sides = zip((self.column, self.tags), zip(*pairs, strict=True), strict=True)
            return {n: [*ws] if isinstance(row[n], list) else " ".join(ws) for n, ws in sides}
        text = slots.write_inline(text, moved)
        return {self.column: text.split() if isinstance(row[self.column], list) else text}

    def enlarged(self, found: Iterable[Sequence[Row]]) -> list[Row]:
        """The rows, then their paraphrases. None of those repeats the text of any row before it."""
        rows = [{**row, self.origin: None} for row in self.rows]
        seen = {fingerprint(self.read(row)[0]) for row in self.rows if not self.problem(row)}
        for number, (row, changes) in enumerate(zip(self.rows, found, strict=True)):
            for new in ({**row, **own, self.origin: number} for own in changes):
                if (text := fingerprint(self.read(new)[0])) not in seen:
                    seen.add(text)
                    rows.append(new)
        return rows

    def summary(self, enlarged: Sequence[Row]) -> str:
        """How many rows gained how many."""
        gained = Counter(row[self.origin] for row in enlarged[len(self.rows) :])
        sizes = Counter(gained[number] for number in range(len(self.rows)))
        parts = (f"{rows:,} gained {n or 'none'}" for n, rows in sorted(sizes.items())[::-1])
        return f"{len(self.rows):,} row(s) became {len(enlarged):,}: {', '.join(parts)}"


def _holds_tags(rows: Sequence[Cells], name: str) -> bool:
    """A class may be called "E-commerce", so some row must have two tags."""
    cells = [words for row in rows if (words := _words(row.get(name)))]
    tagged = [words for words in cells if all(map(slots.BIO_TAG.fullmatch, words))]
    return 2 * len(tagged) >= len(cells) and any(len(words) > 1 for words in tagged)


def _follows_words(rows: Sequence[Cells], name: str, column: str) -> bool:
    lists = [(row.get(name), _words(row.get(column))) for row in rows]
    alike = [isinstance(own, list) and len(own) == len(words) for own, words in lists if words]
    return all(alike) and len({len(words) for _, words in lists if words}) > 1


def augment(
    data: Any, column: str = "text", *, n: int = 3, keep: str | Iterable[str] = (), **options: Any
) -> Any:
    """The rows of `data`, then up to `n` paraphrases of each, with its other cells.

    `data` is a `datasets.Dataset`, a pandas DataFrame or a list of dicts, and so is the result.
    Its new column `source_row` is the index of the row that a paraphrase came from. Slots, as
    `[value](slot)` or as a column of BIO tags, move with their words. `options` are `model`,
    `change`, `seed`, `keep_entities` and `tagger`, as for `Paraphraser`.
    """
    if unknown := set(options) - {"model", "change", "seed", "keep_entities", "tagger"}:
        raise InputError(f"augment has no option {min(unknown)!r}")
    paraphraser, phrases = Paraphraser(n=n, **options), phrases_of(keep)
    given = TrainingSet.of(_rows_of(data), column)
    for number, row in enumerate(given.rows):
        if problem := given.problem(row):
            log.warning("row %d gets no paraphrase: %s", number, problem)

    def batches() -> Iterator[list[Row]]:
        for first in range(0, len(given.rows), BATCH):
            some = given.rows[first : first + BATCH]
            yield from given.reword(some, lambda texts: paraphraser(texts, phrases))

    rows = given.enlarged(tqdm(batches(), total=len(given.rows), unit="row", disable=None))
    log.info(given.summary(rows))
    if hasattr(data, "features"):
        from datasets import Features, Value

        return data.from_list(rows, Features({**data.features, given.origin: Value("int64")}))
    return type(data)(rows).astype({given.origin: "Int64"}) if hasattr(data, "iloc") else rows


def _rows_of(data: Any) -> list[Row]:
    if hasattr(data, "iloc"):
        data = data.map(lambda cell: cell.tolist() if hasattr(cell, "tolist") else cell)
        return data.to_dict("records")
    rows = data.to_list() if hasattr(data, "num_columns") and hasattr(data, "to_list") else data
    if not (isinstance(rows, Sequence) and rows and all(isinstance(r, Mapping) for r in rows)):
        raise InputError(
            "augment needs a Dataset, a DataFrame or a list of dicts, with at least one row; "
            "of a DatasetDict, pass one split"
        )
    # A Dataset keeps a list of tags as numbers.
    features = getattr(data, "features", {}).items()
    coded = {name: f.feature for name, f in features if hasattr(getattr(f, "feature", 0), "names")}
    return [{**row, **{n: f.int2str(row[n] or []) for n, f in coded.items()}} for row in rows]
