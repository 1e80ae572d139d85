"""Nucleus sampling (Holtzman et al., 2020): the usual way to many candidates, as a baseline."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from paralab.decoding.generate_search import Request
from paralab.decoding.steppers import begin
from paralab.models.backbone import Backbone
from paralab.search import Hypothesis
from paralab.seeding import generator

USUAL = 64  # tokens, among which a nucleus mostly lies: sorting them all is slow


@dataclass(frozen=True)
class Nucleus:
    """A search that gives as many hypotheses as the beam searches do, and blocks nothing."""

    top_p: float
    seed: int

    @torch.inference_mode()
    def __call__(
        self, backbone: Backbone, requests: Sequence[Request], beams: int, keep: int
    ) -> list[list[list[Hypothesis]]]:
        vocabulary, device = backbone.vocabulary, backbone.model.device
        stepper = begin(backbone, [request.source for request in requests])
        # Each source has a generator of its own, so that its draws don't depend on the batch.
        rngs = [generator(self.seed, "nucleus", request.source) for request in requests]
        drawn: list[list[list[int]]] = [[[] for _ in r.dictionaries * keep] for r in requests]
        # Of each unfinished sample: its source, its tokens, and its row in the last step.
        going = [(s, tokens, s) for s, own in enumerate(drawn) for tokens in own]
        while going:
            table = [(s, row, (vocabulary.prompt[-1], *tokens)[-1]) for s, tokens, row in going]
            states = stepper.step(*torch.tensor(table, device=device).T.contiguous())
            logits = stepper.logits(states).float()
            logits[:, vocabulary.banned(backbone.knows_tags)] = -torch.inf
            chosen = self._draw(logits.softmax(-1), [rngs[s].random() for s, _, _ in going])
            last, going = going, []
            for row, ((s, tokens, _), token) in enumerate(zip(last, chosen, strict=True)):
                if token != vocabulary.end and len(tokens) < requests[s].limit:
                    tokens.append(token)
                    going.append((s, tokens, row))
        found = ([Hypothesis(0.0, tuple(tokens)) for tokens in own] for own in drawn)
        return [[own[first : first + keep] for first in range(0, len(own), keep)] for own in found]

    def _draw(self, chances: torch.Tensor, lots: Sequence[float]) -> list[int]:
        """From the fewest likeliest tokens of each row that hold `top_p` of its probability."""
        chosen = []
        for row, lot in zip(chances, lots, strict=True):
            values, tokens = row.topk(min(USUAL, len(row)))
            if values.sum() < self.top_p:
                values, tokens = row.sort(descending=True)
            totals = values.cumsum(0)
            totals = totals[: int((totals < self.top_p).sum()) + 1]
            chosen.append(int(tokens[int((totals < lot * totals[-1]).sum())]))
        return chosen
