"""What the judge and the checker both are: an adapter that answers two questions about a pair."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from transformers import AutoModelForSequenceClassification

from paralab.metrics import plain_form
from paralab.models.adapter import apply_adapter, base_of
from paralab.models.hub import pinned
from paralab.models.loading import by_length, load
from paralab.models.precision import for_inference
from paralab.settings import Precision

Pairs = Sequence[tuple[str, str]]  # source, candidate
# Tokenised corpora would otherwise be told by their spaces: "it does n't , ( yet ) ."
_LOOSE = re.compile(r" (?=[.,;:?!)%]( |$)|(n't|'(s|m|d|re|ve|ll))\b)|(?<=\() ")


class Verdict(NamedTuple):
    """Two probabilities, each moved so that the threshold that was chosen on dev is a half."""

    same_meaning: float = 1.0
    well_formed: float = 1.0  # as the source is, or better

    @property
    def acceptable(self) -> float:
        return min(self)

    def doubts(self, least: float) -> list[str]:
        """Why a reader should check the candidate, if either probability is under `least`."""
        reasons = ("it may not mean the same", "it may not read well")
        return [why for why, chance in zip(reasons, self, strict=True) if chance < least]


def tidy(text: str) -> str:
    return _LOOSE.sub("", " ".join(plain_form(text).split()))


def encode(tokenizer: Any, pair: Sequence[str]) -> dict[str, list[int]]:
    options = {"truncation": True, "max_length": 512, "split_special_tokens": True}
    return {key: row for key, [row] in tokenizer([pair[0]], [pair[1]], **options).items()}


@torch.inference_mode()
def logits(model: Any, tokenizer: Any, pairs: Pairs) -> torch.Tensor:
    """A row for each pair, from any model that classifies pairs."""
    rows = [encode(tokenizer, pair) for pair in pairs]
    found = torch.empty(len(rows), model.config.num_labels)
    for batch in by_length([len(row["input_ids"]) for row in rows]):
        inputs = tokenizer.pad([rows[i] for i in batch], return_tensors="pt").to(model.device)
        found[batch] = model(**inputs).logits.float().cpu()
    return found


def with_two_outputs(backbone: str) -> tuple[Any, Any]:
    """A classifier and its tokeniser. Its last layer is left for an adapter to fill."""
    options = {"num_labels": len(Verdict._fields), "ignore_mismatched_sizes": True}
    model, tokenizer = load(AutoModelForSequenceClassification, backbone, **options)
    for layer in model.modules():
        if hasattr(layer, "pos_ebd_size"):
            layer.register_forward_pre_hook(_near_positions_only, with_kwargs=True)
    return model, tokenizer


def _near_positions_only(layer: Any, args: Any, kwargs: dict[str, Any]) -> None:
    """DeBERTa attends to 512 relative positions, and then picks the few that a sentence has."""
    table = kwargs["rel_embeddings"]
    middle = len(table) // 2
    layer.pos_ebd_size = span = min(args[0].shape[1], middle)
    kwargs["rel_embeddings"] = table[middle - span : middle + span]


class Classifier:
    """With `both_ways`, the meaning is read from candidate to source too, and the two averaged."""

    def __init__(self, folder: Path, both_ways: bool, precision: Precision = "fp32") -> None:
        base, commit = base_of(folder)
        own = f"{base}@{commit}" if commit else base
        model, self.tokenizer = with_two_outputs(base if pinned(base) == own else own)
        apply_adapter(model, folder, format_1=False)
        self.model, self.both_ways = for_inference(model, precision), both_ways

    def logits(self, pairs: Pairs) -> torch.Tensor:
        pairs = [(tidy(source), tidy(candidate)) for source, candidate in pairs]
        found = logits(self.model, self.tokenizer, pairs)
        if not self.both_ways:
            return found
        back = logits(self.model, self.tokenizer, [(b, a) for a, b in pairs])
        return torch.stack([(found[:, 0] + back[:, 0]) / 2, found[:, 1]], 1)

    def __call__(self, pairs: Pairs) -> list[Verdict]:
        return [Verdict(*row) for row in self.logits(pairs).sigmoid().tolist()]
