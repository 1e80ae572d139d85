"""Score your own paraphrases with the study's metrics."""

import logging
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, get_args

from paralab import tagging
from paralab.errors import InputError
from paralab.metrics import plain_form
from paralab.scorers import judge
from paralab.scorers.bertscore import BertScorer
from paralab.scorers.entailment import Entailment, meaning_kept
from paralab.scorers.tally import Scorecard, signature
from paralab.settings import MEANING, Language

log = logging.getLogger("paralab")
# `datasets.Dataset.map` calls `score` again and again.
_bertscorer, _entailment = lru_cache(maxsize=1)(BertScorer), lru_cache(maxsize=1)(Entailment)


class Scores(dict[str, Any]):
    """The totals by metric, with `n` and `signature`. `rows` has each sentence's own scores."""

    rows: list[dict[str, float]]


def score(
    sources: str | Iterable[str],
    candidates: str | Iterable[str],
    references: Iterable[str | Iterable[str]] | None = None,
    *,
    lang: Language = "en",
    meaning: bool = False,
) -> Scores:
    """Score candidate i against source i, and against `references[i]`: one text or several.

    With single strings as source and candidate, `references` are that source's own. Blank
    references are ignored. Sources with tags add `tags_kept`. `meaning` adds `meaning_kept` and
    `acceptable`: the percentage that the judge passes and, in a row, its grade, where 50 passes.
    """
    if lang not in get_args(Language):
        raise InputError(f"lang must be one of {', '.join(get_args(Language))}, not {lang!r}")
    if isinstance(sources, str) and references is not None:
        references = [_texts(references, "references")]
    tagged, outputs = _texts(sources, "sources"), _texts(candidates, "candidates")
    targets = _references(references)
    for name, given in (("candidates", outputs), ("lists of references", targets)):
        if given is not None and len(given) != len(tagged):
            raise InputError(f"there are {len(tagged)} sources but {len(given)} {name}")
    if not tagged:
        raise InputError("there are no sentences to score")
    if meaning and lang != "en":
        log.warning("the judge knows English alone: acceptable and meaning_kept are left out")
    judges = (MEANING, judge.version()) if meaning and lang == "en" else None

    plain, outputs = ([tagging.strip(text) for text in side] for side in (tagged, outputs))
    pairs, scorer = list(zip(plain, outputs, strict=True)), _bertscorer(lang)
    if long := [row for row, pair in enumerate(pairs, 1) if not all(map(scorer.fits, pair))]:
        message = "the models read only the first %d tokens of %d long row(s), from row %d on"
        log.warning(message, scorer.max_tokens, len(long), long[0])
    if bare := [row for row, own in enumerate(targets or (), 1) if not own]:
        message = "%d row(s), from row %d on, have no reference: BLEU, iBLEU and ROUGE skip them"
        log.warning(message, len(bare), bare[0])
    card = Scorecard.of(plain, outputs, targets, scorer(pairs), scorer.baseline)
    card.add_share(
        "tags_kept",
        [_tags_kept(row, *pair) for row, pair in enumerate(zip(tagged, outputs, strict=True), 1)],
    )
    if judges:
        card.add_mean("acceptable", judge.acceptable(pairs))
        card.add_mean("meaning_kept", meaning_kept(pairs, _entailment(judges[0])))
    scores = Scores(card.totals(), signature=signature(scorer.signature, plain, judges))
    scores.rows = [card.row(i) for i in range(card.n)]
    return scores


def _texts(given: Any, name: str) -> list[str]:
    texts = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise InputError(f"{name}: item {number} is {text!r}, not text")
    return texts


def _references(given: Iterable[str | Iterable[str]] | None) -> list[list[str]] | None:
    if given is None:
        return None
    if isinstance(given, str):
        raise InputError("references must be a list, with an entry for each source")
    stripped = (map(tagging.strip, _texts(own, "references")) for own in given)
    return [[text for text in own if plain_form(text).strip()] for own in stripped]


def _tags_kept(row: int, source: str, candidate: str) -> tuple[int, int]:
    try:
        return tagging.check(source, candidate)
    except InputError as error:
        log.warning("row %d is left out of tags_kept: %s", row, error)
        return 0, 0
