import numpy as np
import pytest

from paralab.scorers.resampling import Resampler
from paralab.scorers.tally import Scorecard
from paralab.study.claims import FAILS, HOLDS, OPEN, claim, verdict


@pytest.mark.parametrize(
    ("interval", "expected", "options", "wanted"),
    [
        ((1, 0.2, 2), "above", {}, HOLDS),
        ((1, -0.2, 2), "above", {}, OPEN),
        ((-1, -2, -0.2), "above", {}, FAILS),
        ((-1, -2, -0.2), "below", {}, HOLDS),
        ((1, 0.2, 2), "below", {}, FAILS),
        ((0, 0, 0), "below", {}, OPEN),
        ((83.5, 82.9, 84), "above", {"mark": 83.1}, OPEN),
        ((82, 81, 83), "above", {"mark": 83.1}, FAILS),
        ((1, 0.2, 2), "above", {"noise": 1.2}, OPEN),
        ((-1, -2, -0.2), "above", {"noise": 1.2}, OPEN),
        ((1, 0.2, 2), "above", {"noise": 0.9}, HOLDS),
        ((-1, -1.9, -0.2), "similar", {}, HOLDS),
        ((-1, -1.9, -0.2), "similar", {"noise": 1.2}, OPEN),
        ((0, -3, 3), "similar", {}, OPEN),  # a wide interval around zero shows no likeness
        ((-3, -4, -2.1), "similar", {}, FAILS),
        ((10, 10, 10), "similar", {"mark": 3}, FAILS),
    ],
)
def test_verdict(interval, expected, options, wanted):
    found = dict(zip(("value", "low", "high"), interval, strict=True))
    assert verdict(found, expected, **options) == wanted


def test_a_claim_without_data_gets_no_verdict():
    assert claim("People like it", "rating", None)["Verdict"] == "not measured"


def test_a_paired_difference_sees_a_gain_that_two_intervals_hide():
    scores, stats = np.random.default_rng(0).uniform(0.2, 0.8, 50), Resampler(0, 200)
    old, new = Scorecard(50), Scorecard(50)
    old.add_mean("score", scores)
    new.add_mean("score", scores + 0.01)
    assert stats.level(new, "score")["low"] < stats.level(old, "score")["high"]
    assert stats.difference(new, old, "score") == {"value": 1, "low": 1, "high": 1}


def test_a_difference_of_corpus_scores_is_that_of_their_totals():
    sources = ["the cat sat on the mat today", "we all went home after dark"]
    texts = ["the cat sat on the rug today", "we all went home at night"]
    one, other = (
        Scorecard.of(sources, t, [[s] for s in sources], [1, 1], 0) for t in (sources, texts)
    )
    found = Resampler(0, 50).difference(one, other, "bleu")
    assert found["value"] == pytest.approx(100 - other.totals()["bleu"], abs=0.011)
