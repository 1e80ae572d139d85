"""Linear classifiers of a request's intent, and of its words' slots, on two kinds of features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import RidgeClassifier
from transformers import AutoModel

from intents import slots_of
from paralab.files.storage import Row
from paralab.metrics import Array
from paralab.models.loading import load
from paralab.models.packing import last_states
from paralab.models.precision import for_inference

Rows = Sequence[Row]


class Embeddings:
    """A sentence is the mean of its subwords' states, and a word is its first subword's."""

    def __init__(self, name: str) -> None:
        model, self.tokenizer = load(AutoModel, name)
        self.model, self._known = for_inference(model), dict[tuple[str, bool], Array]()

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str], by_word: bool) -> Array:
        if new := [text for text in dict.fromkeys(texts) if (text, by_word) not in self._known]:
            found = self.tokenizer([text.split() for text in new], is_split_into_words=True)
            states = last_states(self.model, found.input_ids, self.tokenizer.pad_token_id)
            for i, (text, own) in enumerate(zip(new, states, strict=True)):
                owners = found.word_ids(i)
                firsts = [owners.index(w) if w in owners else 0 for w in range(len(text.split()))]
                vectors = own[firsts] if by_word else own.mean(0, keepdim=True)
                self._known[text, by_word] = torch.nn.functional.normalize(vectors).cpu().numpy()
        return np.concatenate([self._known[text, by_word] for text in texts])


def _windows(text: str) -> list[list[str]]:
    """For each word: itself, its ending, and its neighbours by their places."""
    words = ["^", "^", *text.split(), "$", "$"]
    return [
        [
            words[i][-3:],
            f"{words[i - 1]} {words[i]}",
            *(f"{k}:{words[i + k]}" for k in range(-2, 3)),
        ]
        for i in range(2, len(words) - 2)
    ]


def features(sets: Sequence[Rows], embeddings: Embeddings | None) -> list[Any]:
    """Of each request or, where rows have tags, of each word. TF-IDF learns from the first set."""
    by_word, texts = "tags" in sets[0][0], [[row["text"] for row in rows] for rows in sets]
    if embeddings:
        return [embeddings(own, by_word) for own in texts]
    if by_word:
        windows = [[window for text in own for window in _windows(text)] for own in texts]
        return list(map(TfidfVectorizer(analyzer=list).fit(windows[0]).transform, windows))
    counter = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+")
    return list(map(counter.fit(texts[0]).transform, texts))


def _answers(rows: Rows) -> list[str]:
    return [
        tag for row in rows for tag in (row["tags"].split() if "tags" in row else [row["label"]])
    ]


def _counts(rows: Rows, predicted: Sequence[str]) -> Array:
    """For each request: how many intents or slots are right, were found, and were wanted."""
    guesses, counts = iter(predicted), []
    for row in rows:
        wanted: set[Any] = {row["label"]}
        if "tags" in row:
            tags = row["tags"].split()
            wanted, found = slots_of(tags), slots_of([next(guesses) for _ in tags])
        else:
            found = {next(guesses)}  # type: ignore[arg-type]
        counts.append((len(wanted & found), len(found), len(wanted)))
    return np.array(counts, dtype=float)


def f1(counts: Array) -> float:
    """In per cent. A request has one intent, so for intents this is the accuracy."""
    right, found, wanted = counts.sum(0)
    return float(200 * right / max(1, found + wanted))


def train_and_test(
    train: Rows, dev: Rows, test: Rows, embeddings: Embeddings | None, penalties: Sequence[float]
) -> Array:
    """The counts on `test`, with the penalty that does best on `dev`."""
    learnt, tried, tested = features([train, dev, test], embeddings)
    # Some requests gain more rows than others, which must not make their intent the likelier.
    weights = None if "tags" in train[0] else "balanced"
    models = [RidgeClassifier(own, class_weight=weights) for own in penalties]
    models = [model.fit(learnt, _answers(train)) for model in models]
    best = max(models, key=lambda model: f1(_counts(dev, model.predict(tried))))
    return _counts(test, best.predict(tested))
