"""Paraphrase your own text. `docs/usage.md` is the manual.

A text is taken apart into sentences. Candidates are generated, and then checked, and the chosen
ones are put together in the text's own shape.
"""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, overload

from pydantic import Field, ValidationError

from paralab import tagging
from paralab.decoding.spans import decode_protected
from paralab.decoding.stand_ins import Masked, mask
from paralab.errors import InputError
from paralab.models.backbone import Backbone
from paralab.models.entities import EntityTagger
from paralab.models.precision import for_inference
from paralab.scorers import ranking
from paralab.scorers.choice import Offer, Pool, choose
from paralab.scorers.classifier import Classifier
from paralab.scorers.ranking import Ranker
from paralab.settings import Decoding, Language, Rank, Scorers, Section, Share, explain
from paralab.text.documents import Layout
from paralab.text.keep import phrases_of, unmatched
from paralab.text.paragraphs import Sentence, take_apart
from paralab.text.result import Result, Results

DEFAULT_MODEL = Path(__file__).with_name("bundled")  # an adapter: see docs/model-card.md
MAX_TOKENS = 160  # of one sentence
BATCH = 16  # sentences
DOUBTED = "check the paraphrase"  # in the note of one that is not safe
log = logging.getLogger("paralab")


class _Options(Section):
    n: Annotated[int, Field(ge=1, le=50)]
    change: Share
    rank: Rank
    seed: int
    lang: Language
    keep_entities: bool
    layout: Layout = "lines"


class Paraphraser:
    """Call it with a text, or a list of texts. Models load at the first call.

    `model` is a folder or a hub id, or None for the bundled model. `n` is the most paraphrases for
    each text, and a higher `change` changes more. `rank` is "faithful" or "bert-ibleu".
    `tagger` is a token classifier, such as the auto tagger, whose spans stay unchanged.
    With the `layout` "lines", a line break ends a sentence; "paragraphs" and "markdown" read on.
    """

    _scorers = Scorers()

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        n: int = 1,
        change: float = 0.5,
        rank: Rank = "faithful",
        seed: int = 0,
        lang: Language = "en",
        keep_entities: bool = True,
        tagger: str | Path | None = None,
        layout: Layout = "lines",
    ) -> None:
        self._model, self._span_model = model, tagger
        try:
            self._options = _Options(
                n=n,
                change=change,
                rank=rank,
                seed=seed,
                lang=lang,
                keep_entities=keep_entities,
                layout=layout,
            )
        except ValidationError as error:
            raise InputError(explain(error)) from None

    def __getstate__(self) -> dict[str, Any]:
        # `datasets` pickles the function that it maps, to hash it: leave the weights out.
        return {key: vars(self)[key] for key in ("_model", "_span_model", "_options")}

    def load(self) -> None:
        """Load the models now, rather than at the first call."""
        _ = self._backbone, self._ranker, self._taggers

    @overload
    def __call__(self, texts: str, keep: str | Iterable[str] = ()) -> Result: ...  # type: ignore[overload-overlap]

    @overload
    def __call__(self, texts: Iterable[str], keep: str | Iterable[str] = ()) -> list[Result]: ...

    def __call__(self, texts: Any, keep: str | Iterable[str] = ()) -> Result | list[Result]:
        """A result for each text. Spans in `<tag>…</tag>` and the phrases in `keep` stay unchanged.

        In a list, a text that can't be used gets a note; alone, broken tags raise `InputError`.
        """
        phrases = phrases_of(keep)
        if isinstance(texts, Mapping) or {"columns", "column_names"} & set(dir(type(texts))):
            raise InputError(
                f"a {type(texts).__name__} is not a list of texts: "
                'pass its column of text, as in paraphraser(data["text"])'
            )
        options = self._options
        if isinstance(texts, str) and options.layout == "lines":
            tagging.parse(texts)
        alone = isinstance(texts, str | bytes) or not isinstance(texts, Iterable)
        given = [texts] if alone else texts
        paragraphs = [take_apart(text, phrases, options.lang, options.layout) for text in given]
        self._warn_of(unmatched(phrases, (paragraph.source for paragraph in paragraphs)))
        sentences = [sentence for paragraph in paragraphs for sentence in paragraph.sentences]
        sentences.sort(key=lambda sentence: len(sentence.text))
        for first in range(0, len(sentences), BATCH):
            self._paraphrase(sentences[first : first + BATCH])
        results = Results(paragraph.result(options.n) for paragraph in paragraphs)
        return results[0] if alone else results

    def _warn_of(self, phrases: Sequence[str]) -> None:
        """Once for each phrase, or mapping a dataset row by row would warn at every row."""
        warned = vars(self).setdefault("_warned", set())
        for phrase in sorted(set(phrases) - warned):
            log.getChild("keep").warning("the phrase %r in keep matches none of the texts", phrase)
        warned.update(phrases)

    def _paraphrase(self, sentences: Sequence[Sentence]) -> None:
        """Fill in each sentence's paraphrases and note."""
        usable = self._mask(sentences)
        pools = self._generate([masked for _, masked in usable])
        chosen = self._check([sentence.text for sentence, _ in usable], pools)
        for (sentence, _), offers in zip(usable, chosen, strict=True):
            sentence.paraphrases = [(offer.text, offer.score) for offer in offers]
            if not offers:
                sentence.note = "left unchanged: the model found no other wording that is safe"
            elif doubts := offers[0].doubts():
                sentence.note = f"{DOUBTED}: {' and '.join(doubts)}"

    def _mask(self, sentences: Sequence[Sentence]) -> list[tuple[Sentence, Masked]]:
        """The sentences that the model can work on. The others get a note."""
        vocabulary, usable = self._backbone.vocabulary, []
        texts = [sentence.text for sentence in sentences]
        found = [tagger(texts) for tagger in self._taggers]
        for sentence, *marked in zip(sentences, *found, strict=True):
            sentence.marked = [*chain(*marked)]
            masked = mask(vocabulary, sentence.text, sentence.spans + sentence.marked)
            limit = min(MAX_TOKENS, vocabulary.max_tokens - 2 * len(masked.spans))  # less the tags
            if (length := len(vocabulary.tokens(masked.text))) > limit:
                sentence.note = f"left unchanged: its {length} tokens are over the limit of {limit}"
            elif not masked.free_words():
                sentence.note = "left unchanged: every word is protected, or unknown to this model"
            else:
                usable.append((sentence, masked))
        return usable

    def _generate(self, sources: Sequence[Masked]) -> Sequence[Pool]:
        """One search, without blocking and under each of a few block dictionaries."""
        seed = self._options.seed
        return decode_protected(self._backbone, sources, self._decoding, seed, also_unblocked=True)

    def _check(self, sources: Sequence[str], pools: Sequence[Pool]) -> list[list[Offer]]:
        options, ranker = self._options, self._ranker
        if isinstance(ranker, Classifier):
            return choose(sources, pools, ranker, options.n, options.change)
        ranked = ranker(sources, pools, options.n)
        return [[Offer(c.text, c.score) for c in best if c.score > 0] for best in ranked]

    @cached_property
    def _decoding(self) -> Decoding:
        options, trained = self._options, self._backbone.trained
        return Decoding(
            p=options.change,
            dictionaries=max(3 if trained else 5, options.n),
            keep=4,
            block_inflections=options.lang == "en" and not trained,
        )

    @cached_property
    def _backbone(self) -> Backbone:
        lang = self._options.lang
        name = DEFAULT_MODEL if self._model is None else os.path.expanduser(self._model)
        if self._model is None and lang != "en":
            log.warning("the bundled model knows English alone: name a model for %s", lang)
        backbone = Backbone.load(name, lang)
        _release_file(for_inference(backbone.model))
        return backbone

    @cached_property
    def _ranker(self) -> Classifier | Ranker:
        """The checker alone, or the paper's ranker with its own model."""
        options, english = self._options, self._options.lang == "en"
        if options.rank == "faithful" and english:
            return Classifier(ranking.CHECKER, both_ways=False)
        if options.rank == "faithful":
            log.warning("the checker knows English alone: ranking by BERT-iBLEU")
        # A language model that was never taught the task may answer a sentence, or obey it.
        may_answer = self._backbone.vocabulary.decoder_only and not self._backbone.trained
        return Ranker("bert-ibleu", self._scorers, options.lang, vetoes=may_answer and english)

    @cached_property
    def _taggers(self) -> list[EntityTagger]:
        names = [] if self._span_model is None else [os.path.expanduser(self._span_model)]
        if self._options.keep_entities and self._options.lang == "en":
            names.append(self._scorers.ner)
        elif self._options.keep_entities:
            log.warning("the finder of names knows English alone: mark names with tags or keep")
        return list(map(EntityTagger, names))


def _release_file(model: Any) -> None:
    """The layers have packed copies, and the other weights would keep the whole file in memory."""
    for weight in model.parameters():
        weight.data = weight.data.clone()
