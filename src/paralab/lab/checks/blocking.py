"""Lab 2."""

from itertools import pairwise
from random import Random

import torch

from paralab.lab.checks.expect import Answer, Call, call, check
from paralab.models.backbone import Backbone

NO = -float("inf")


@check
def full_dictionary(answer: Answer) -> None:
    call(answer, ["a", "cheap", "hotel"], "<s>").equals(
        {"<s>": {"a"}, "a": {"cheap"}, "cheap": {"hotel"}},
        "The start token stands before the first word. The values are sets.",
    )
    call(answer, ["the", "cat", "the", "dog"], "<s>").equals(
        {"<s>": {"the"}, "the": {"cat", "dog"}, "cat": {"the"}},
        "A token that occurs twice has two successors; don't overwrite the first.",
    )


@check
def sample_dictionary(answer: Answer) -> None:
    full = {"the": {"cat", "dog"}, "cat": {"the"}}
    call(answer, full, 1.0, Random(0)).equals(full, "At p = 1, every entry is active.")
    found = call(answer, full, 0.0, Random(0))
    found.require(not any(found.result.values()), "no entry", "At p = 0, nothing is active.")
    wide = {"the": set(range(1000))}
    found = call(answer, wide, 0.3, Random(0))
    active = len(found.result.get("the", ()))
    found.require(240 < active < 360, "about 300 successors", "Draw for each pair, not each key.")
    call(answer, wide, 0.3, Random(0)).equals(found.result, "Draw from `rng`, so a seed repeats.")


@check
def block(answer: Answer) -> None:
    scores = torch.tensor([[-1.0, -2.0, -3.0]] * 2)
    call(answer, torch.tensor([[2, 0], [0, 1]]), scores, {0: {1, 2}}).equals(
        [[-1.0, NO, NO], [-1.0, -2.0, -3.0]],
        "Look at each row's last token alone. Scores are logarithms: a probability of 0 is -inf.",
    )


@check
def paraphrase(answer: Answer, backbone: Backbone) -> None:
    model, tokenizer, source = backbone.model, backbone.vocabulary.tokenizer, "Where is the hotel?"

    def written(active: dict[int, set[int]]) -> tuple[Call, list[int]]:
        def paraphrase(source: str, active: dict[int, set[int]]) -> object:
            return answer(model, tokenizer, source, active)

        found = call(paraphrase, source, active)
        ids = found.result.tolist() if hasattr(found.result, "tolist") else found.result
        flat = isinstance(ids, list) and len(ids) > 1 and isinstance(ids[0], int)
        found.require(
            flat, "one sequence of token ids", "Return the first row, and don't decode it."
        )
        return found, ids

    _, free = written({})
    special = tokenizer.all_special_ids
    active: dict[int, set[int]] = {}
    for before, token in pairwise(free):
        active.setdefault(before, set()).update({token} - {*special})
    found, blocked = written(active)
    obeyed = not any(token in active.get(before, ()) for before, token in pairwise(blocked))
    found.require(obeyed, "none of the blocked pairs", "Pass your processor as `logits_processor`.")
