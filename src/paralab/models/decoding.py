"""From sources to candidate texts, in batches of like length."""

from collections.abc import Sequence

from paralab.models.backbone import Backbone
from paralab.models.dictionaries import active_dictionaries
from paralab.models.generate_search import Request, generate_search
from paralab.models.shared_search import shared_search
from paralab.models.steppers import STEPPERS
from paralab.search import Hypothesis
from paralab.settings import Decoding
from paralab.tagging import Span
from paralab.words import fingerprint


def make_request(
    backbone: Backbone,
    source: str,
    settings: Decoding,
    seed: int,
    spans: Sequence[Span] = (),
    spared: Sequence[Span] = (),
) -> Request:
    """`spans` are tagged, for a model that knows tags. Neither they nor `spared` are blocked."""
    vocabulary = backbone.vocabulary
    encoded = vocabulary.encode(source, spans, backbone.knows_tags)
    dictionaries = active_dictionaries(vocabulary, encoded, settings, seed, spared)
    return Request(vocabulary.as_source(encoded.ids), dictionaries, len(encoded.ids) * 3 // 2 + 8)


def run_requests(
    backbone: Backbone, requests: Sequence[Request], settings: Decoding
) -> list[list[Hypothesis]]:
    fast = settings.search == "shared" and backbone.model.config.model_type in STEPPERS
    search = shared_search if fast or any(r.spans for r in requests) else generate_search
    order = sorted(range(len(requests)), key=lambda i: len(requests[i].source))
    wanted = settings.beams if settings.distinct else settings.keep
    found: dict[int, list[Hypothesis]] = {}
    for first in range(0, len(order), settings.batch_size):
        batch = order[first : first + settings.batch_size]
        results = search(backbone, [requests[i] for i in batch], settings.beams, wanted)
        for i, own in zip(batch, results, strict=True):
            found[i] = _unseen(backbone, requests[i], own, settings) if settings.distinct else own
    return [found[i] for i in range(len(requests))]


def _unseen(
    backbone: Backbone, request: Request, found: list[Hypothesis], settings: Decoding
) -> list[Hypothesis]:
    """Of each dictionary's hypotheses, the best `keep` that are no copy and no repeat."""
    decode = backbone.vocabulary.decode
    source = backbone.vocabulary.tokenizer.decode(request.source, skip_special_tokens=True)
    seen, kept = {fingerprint(source)}, list[Hypothesis]()
    for first in range(0, len(found), settings.beams):
        room = len(kept) + settings.keep
        for hypothesis in found[first : first + settings.beams]:
            if len(kept) < room and (text := fingerprint(decode(hypothesis.tokens))) not in seen:
                seen.add(text)
                kept.append(hypothesis)
    return kept or found[:1]


def decode(
    backbone: Backbone,
    sources: Sequence[str],
    settings: Decoding,
    seed: int,
    spans: Sequence[Sequence[Span]] | None = None,
    entities: Sequence[Sequence[Span]] | None = None,
) -> list[list[str]]:
    """Each source's distinct candidates. Whether a span survives is up to the model."""
    spared = None if settings.block_entities else entities
    requests = [
        make_request(
            backbone, text, settings, seed, spans[i] if spans else (), spared[i] if spared else ()
        )
        for i, text in enumerate(sources)
    ]
    return [
        list(dict.fromkeys(backbone.vocabulary.decode(one.tokens).strip() for one in found))
        for found in run_requests(backbone, requests, settings)
    ]
