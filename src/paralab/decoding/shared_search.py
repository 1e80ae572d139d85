"""Dynamic Blocking that runs the model once for each distinct prefix.

What the model predicts after a prefix does not depend on the block dictionary. So each step
gathers the distinct prefixes of all of a sentence's searches, runs those, and lets every search
apply its own blocks to the shared answer.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from paralab.decoding.generate_search import Request
from paralab.decoding.steppers import Stepper, begin
from paralab.models.backbone import Backbone
from paralab.models.loading import pad
from paralab.search import BeamSearch, Hypothesis, Options, Prefix

BLOCK = 64  # tokens to a block in `top_tokens`
CPU_ROWS = 256  # rows whose logits are held together: enough for the product to run at full speed
SPARE = 16  # further tokens for a search with spans, whose rules may forbid some of the best


def top_tokens(scores: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """`scores.topk(k)`, faster: the best k tokens lie in the k blocks with the best maxima."""
    blocks = scores.shape[1] // BLOCK
    if blocks <= k:
        values, tokens = scores.topk(min(k, scores.shape[1]))
        return values, tokens
    maxima = scores[:, : blocks * BLOCK].unflatten(1, (blocks, BLOCK)).amax(-1)
    within = torch.arange(BLOCK, device=scores.device)
    columns = (maxima.topk(k).indices[:, :, None] * BLOCK + within).flatten(1)
    left_over = torch.arange(blocks * BLOCK, scores.shape[1], device=scores.device)
    columns = torch.cat([columns, left_over.expand(len(scores), -1)], dim=1)
    values, places = scores.gather(1, columns).topk(k)
    return values, columns.gather(1, places)


def _options(
    stepper: Stepper, states: Tensor, needed: Tensor, banned: Tensor, k: int
) -> list[Options]:
    """Each row's k likeliest tokens, followed by its `needed` ones."""
    options: list[Options] = []
    parts = 1 + len(states) // (CPU_ROWS if states.device.type == "cpu" else 4096)
    for some, extra in zip(states.tensor_split(parts), needed.tensor_split(parts), strict=True):
        logits = stepper.logits(some).float()
        log_p = torch.log_softmax(logits, -1, out=logits).index_fill_(1, banned, -torch.inf)
        values, tokens = top_tokens(log_p, k)
        values, tokens = (
            torch.cat([values, log_p.gather(1, extra)], 1),
            torch.cat([tokens, extra], 1),
        )
        rows = zip(tokens.tolist(), values.tolist(), strict=True)
        options += [dict(zip(*row, strict=True)) for row in rows]
    return options


@torch.inference_mode()
def shared_search(
    backbone: Backbone, requests: Sequence[Request], beams: int, keep: int
) -> list[list[list[Hypothesis]]]:
    """For each request and each of its dictionaries, the best `keep` hypotheses."""
    vocabulary, device = backbone.vocabulary, backbone.model.device
    start, end = vocabulary.start, vocabulary.end
    searches = [
        [BeamSearch(d, start, end, beams, keep, r.limit, r.spans, r.margin) for d in r.dictionaries]
        for r in requests
    ]
    stepper = begin(backbone, [request.source for request in requests])
    banned = torch.tensor(vocabulary.banned(backbone.knows_tags), dtype=torch.long, device=device)
    needed = pad([[end, *(r.spans.tokens() if r.spans else ())] for r in requests], end, device)
    # Enough tokens to fill the beams after any block, and after the spans have had theirs.
    blocked = [len(ids) for r in requests for blocks in r.dictionaries for ids in blocks.values()]
    k = beams + 1 + max(blocked, default=0) + (SPARE if any(r.spans for r in requests) else 0)

    opening = vocabulary.prompt[-1]
    last_rows: dict[tuple[int, Prefix], int] = {(s, ()): s for s in range(len(requests))}
    while rows := _distinct_prefixes(searches):
        table = [(s, last_rows[s, own[:-1]], (opening, *own[1:])[-1]) for s, own in rows]
        sentences, parents, tokens = torch.tensor(table, device=device).T.contiguous()
        states = stepper.step(sentences, parents, tokens)
        answers: list[dict[Prefix, Options]] = [{} for _ in requests]
        found = _options(stepper, states, needed[sentences], banned, k)
        for (s, prefix), options in zip(rows, found, strict=True):
            answers[s][prefix] = options
        for own, answer in zip(searches, answers, strict=True):
            for search in own:
                if search.beams:
                    search.advance(answer)
        last_rows = {row: number for number, row in enumerate(rows)}
    return [[search.results() for search in own] for own in searches]


def _distinct_prefixes(searches: list[list[BeamSearch]]) -> list[tuple[int, Prefix]]:
    wanted = (
        (s, beam.tokens)
        for s, own in enumerate(searches)
        for search in own
        for beam in search.beams
    )
    return list(dict.fromkeys(wanted))
