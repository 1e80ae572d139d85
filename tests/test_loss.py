from math import log

import pytest
import torch
from tiny import BACKBONES

from paralab.errors import InputError
from paralab.loss import IGNORE, copied_positions, diversity_loss
from paralab.models.backbone import Backbone
from paralab.models.batches import make_example

LOGITS = torch.tensor([[[0.5, 0.25, 0.25], [0.125, 0.125, 0.75], [0.9, 0.05, 0.05]]]).log()
LABELS = torch.tensor([[0, 1, IGNORE]])
COPIED = torch.tensor([[True, False, True]])


def test_by_hand():
    first = (0.9 - 0.3) * log(2) + 0.1 * (log(2) + 2 * log(4)) / 3
    second = 0.9 * log(8) + 0.1 * (2 * log(8) + log(4 / 3)) / 3
    assert diversity_loss(LOGITS, LABELS, COPIED, 0.1, 0.3) == pytest.approx((first + second) / 2)


@pytest.mark.parametrize("smoothing", [0.0, 0.1])
def test_without_w_it_is_cross_entropy(smoothing):
    expected = torch.nn.functional.cross_entropy(LOGITS[0], LABELS[0], label_smoothing=smoothing)
    assert diversity_loss(LOGITS, LABELS, COPIED, smoothing, 0) == pytest.approx(expected)


def test_a_w_that_rewards_mistakes_is_refused():
    with pytest.raises(InputError, match="w = 0.95"):
        diversity_loss(LOGITS, LABELS, COPIED, 0.1, 0.95)


def test_copies_count_by_position():
    exempt = [False, False, False, True, False]
    assert copied_positions([1, 2, 3, 4], [1, 3, 2, 4, 5], exempt) == [True] + [False] * 4


@pytest.mark.parametrize("name", BACKBONES)
def test_prompts_do_not_shift_the_positions_and_spans_are_exempt(tiny, name):
    backbone = Backbone.load(tiny[name])
    backbone.learn_tags()
    vocabulary, text = backbone.vocabulary, "the <tag>cheap</tag> hotel"
    example = make_example(vocabulary, (text, text), with_tags=True, with_masks=False)
    copied = [
        label for label, is_copy in zip(example.labels, example.copied, strict=True) if is_copy
    ]
    assert vocabulary.decode(copied).strip() == "the hotel"
    assert set(vocabulary.tags) < set(example.labels)
    given = len(vocabulary.prompt)
    assert example.labels == [IGNORE] * (given - 1) + example.decoder_input[given:] + [
        vocabulary.end
    ]
