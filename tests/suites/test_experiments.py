import pytest
from project import ROOT

from experiments import Search, load_plan
from paralab.errors import InputError
from paralab.study.params import load_study, vary


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  small: ablation", "  small: tiny", "no study 'tiny'"),
        ("    common_words:", "    comon_words:", "experiments.baselines.comon_words: unknown key"),
        ("{variant: no_shuffle}", "{rate: 1}", "trials.1.changes.corrupt.rate: unknown"),
        ("seeds: [0, 1, 2]", "seeds: [0]", "experiments.seeds.seeds"),
        ("seeds: [0, 1, 2]", "seeds: [0, 0]", "experiments.seeds.seeds: .*twice"),
        ("candidates:\n    sources: ", "candidates:\n    sources: 99", "at most qqp.prepare.test"),
        ("{train: 1500}", "{dev: 9}", "trials.0.changes.*same dev"),
        ("like: 1", "like: 2", "trial 2 is like 2, which is no earlier trial"),
        ("    changes: {}", "    changes: {prepare: {test: 9}}", "baselines.changes.*same test"),
        ("    changes: {}", "    changes: {prepare: {skip: 0}}", "baselines.changes.*same test"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, old, new, message):
    text = (ROOT / "params.yaml").read_text()
    assert old in text
    (tmp_path / "params.yaml").write_text(text.replace(old, new, 1))
    with pytest.raises(InputError, match=message):
        load_plan(tmp_path)


def test_vary_leaves_the_rest_alone():
    study = load_study("starter", ROOT)
    varied = vary(study, {"seed": 4, "evaluate": {"decode": {"p": 0.25}}})
    assert (varied.seed, varied.evaluate.judged) == (4, study.evaluate.judged)
    assert (varied.decode.p, varied.final_decoding().p) == (study.decode.p, 0.25)


def test_a_trial_inherits_at_every_depth_and_changes_no_other():
    first = {"seed": 1, "evaluate": {"decode": {"p": 0.2, "keep": 1}}}
    second = {"like": 1, "changes": {"evaluate": {"decode": {"p": 0.7}}}}
    search = Search(trials=[{"changes": first}, second, {"changes": {}}])
    inherited = {"seed": 1, "evaluate": {"decode": {"p": 0.7, "keep": 1}}}
    assert search.changes() == [first, inherited, first]
