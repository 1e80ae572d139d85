"""Blocking that spares the words for which a trained model has no substitute.

Most bad paraphrases come from a block on such a word: the model must write something, and writes
"early" for "late". It shows which words those are, since it copies them almost surely. An untrained
model is sure of every word, so this is not for it.
"""

from collections.abc import Sequence
from dataclasses import replace

import torch

from paralab.models.backbone import Backbone
from paralab.models.decoding import run_requests
from paralab.models.dictionaries import Dictionary, active_dictionaries
from paralab.models.protected import _is_sound, assemble, constrain
from paralab.models.stand_ins import Masked
from paralab.models.vocabulary import Encoded
from paralab.settings import Decoding

SURE = 0.8  # a word that is copied with a higher probability is not blocked


def decode_sparingly(
    backbone: Backbone, sources: Sequence[Masked], settings: Decoding, seed: int
) -> list[list[str]]:
    """`decode_protected`, with the dictionaries of `sparing_dictionaries`."""
    requests, spans = [], []
    for source in sources:
        request, originals = constrain(backbone, source, settings, seed)
        blocks = sparing_dictionaries(backbone, source, settings, seed)
        requests.append(replace(request, dictionaries=blocks))
        spans.append(originals)
    candidates = []
    for i, found in enumerate(run_requests(backbone, requests, settings)):
        source, whole = sources[i], (h for h in found if len(h.tokens) < requests[i].limit)
        texts = dict.fromkeys(assemble(backbone.vocabulary, h, spans[i]) for h in whole)
        candidates.append([source.head + t + source.tail for t in texts if _is_sound(source, t)])
    return candidates


def sparing_dictionaries(
    backbone: Backbone, source: Masked, settings: Decoding, seed: int
) -> list[Dictionary]:
    encoded = backbone.vocabulary.encode(source.text, source.spans, backbone.knows_tags)
    chances = zip(encoded.offsets, copy_chances(backbone, encoded), strict=True)
    # A word's later pieces are always sure. They spare nothing, as only its first can be blocked.
    spared = [at for at, chance in chances if chance > SURE]
    return active_dictionaries(backbone.vocabulary, encoded, settings, seed, spared)


@torch.inference_mode()
def copy_chances(backbone: Backbone, source: Encoded) -> list[float]:
    """The probability of each of the source's tokens, when the model has copied those before it."""
    vocabulary, device = backbone.vocabulary, backbone.model.device
    logits = backbone.model(
        input_ids=torch.tensor([vocabulary.as_source(source.ids)], device=device),
        decoder_input_ids=torch.tensor([[*vocabulary.prompt, *source.ids[:-1]]], device=device),
    ).logits[0, len(vocabulary.prompt) - 1 :]
    return logits.float().softmax(-1)[range(len(source.ids)), source.ids].tolist()
