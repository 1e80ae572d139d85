import pytest
import torch
from tiny import SENTENCES

from paralab.decoding.candidates import make_request, run_requests
from paralab.decoding.sampling import Nucleus
from paralab.models.backbone import Backbone
from paralab.settings import Decoding

SETTINGS = Decoding(p=0.0, dictionaries=3)


def draw(backbone, sources, top_p=0.95, seed=0):
    requests = [make_request(backbone, source, SETTINGS, 0) for source in sources]
    found = run_requests(backbone, requests, SETTINGS, Nucleus(top_p, seed))
    return [[hypothesis.tokens for hypothesis in own] for own in found]


@pytest.mark.parametrize("name", ["t5", "bart", "llama"])
def test_as_many_samples_as_blocking_has_candidates_whatever_the_batch(tiny, name):
    backbone, state = Backbone.load(tiny[name]), torch.get_rng_state()
    [alone], [_, together] = draw(backbone, SENTENCES[1:2]), draw(backbone, SENTENCES[:2])
    assert alone == together != draw(backbone, SENTENCES[1:2], seed=1)[0]
    assert len(set(alone)) == 6 and torch.equal(state, torch.get_rng_state())
    assert not {token for tokens in alone for token in tokens} & {
        *backbone.vocabulary.banned(False)
    }


@pytest.mark.parametrize("name", ["t5", "bart", "llama"])
def test_the_smallest_nucleus_is_greedy(tiny, name):
    backbone = Backbone.load(tiny[name])
    request = make_request(backbone, SENTENCES[0], SETTINGS, 0)
    [found] = draw(backbone, SENTENCES[:1], top_p=1e-9)
    assert set(found) == set(backbone.generate([request.source], max_new_tokens=request.limit))


def test_a_token_is_drawn_by_its_share_of_the_nucleus():
    chances = torch.tensor([[0.1, 0.6, 0.3]] * 9)
    assert Nucleus(0.8, 0)._draw(chances, [i / 9 + 0.01 for i in range(9)]) == [1] * 6 + [2] * 3
