"""What a release offered keeps working, and what it stored still opens.

The files in `stored/` were written by the release that their names give, and never change.
"""

import inspect
import json
import re
import shutil
import subprocess
import sys
from functools import reduce
from importlib import import_module
from operator import getitem
from pathlib import Path

import pytest
import torch
from project import ROOT, Project
from ruamel.yaml import YAML

import paralab
from paralab.cli import main
from paralab.explore import study_views
from paralab.models.backbone import Backbone
from paralab.study.params import read_yaml
from paralab.study.pipelines import pipeline_text
from paralab.study.stage import Stage
from paralab.study.steps import steps_of

STORED = Path(__file__).with_name("stored")
FORMAT_1 = STORED / "format-1"
SURFACE = json.loads((STORED / "surface-aa4e60d.json").read_bytes())


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize(("name", "released"), SURFACE["imports"].items())
def test_a_name_takes_the_arguments_that_it_took(name, released):
    module, _, path = name.partition(":")
    found = reduce(getattr, path.split("."), import_module(module))
    if not released and isinstance(found, type) and issubclass(found, ValueError):
        return
    now = [
        one.name + ("" if one.default is one.empty else "=")
        for one in inspect.signature(found).parameters.values()
    ]
    released = released.split()
    assert len(now) >= len(released)
    for old, new in zip(released, now, strict=False):
        assert new in (old, f"{old}=")  # an argument may gain a default, and not lose one
    assert all(new.endswith("=") for new in now[len(released) :])


@pytest.mark.parametrize("command", SURFACE["flags"])
def test_the_flags_remain(command, capsys):
    assert main([command, "--help"]) == 0
    offered = re.findall(r"--?[a-z][a-z-]*", capsys.readouterr().out)
    assert set(SURFACE["flags"][command].split()) <= set(offered)


@pytest.mark.parametrize("module", SURFACE["commands"])
def test_the_commands_remain(module):
    offered = re.search(r"\{(.*?)\}", python("-m", module, "--help").stdout)[1].split(",")
    assert set(SURFACE["commands"][module].split()) <= set(offered)


def test_the_idf_table_can_still_be_rebuilt_under_its_old_name():
    assert "BOOK.txt" in python("-m", "paralab.models.idf").stderr


def test_the_make_targets_remain():
    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(), re.M)
    assert set(SURFACE["make"].split()) <= set(targets)


@pytest.mark.parametrize("file", SURFACE["stages"])
def test_the_stage_names_remain(file):
    names = set()
    for name, stage in read_yaml(ROOT / file)["stages"].items():
        names |= {f"{name}@{item}" for item in stage.get("foreach", ())} or {name}
    assert set(SURFACE["stages"][file].split()) <= names


def test_every_section_of_a_released_params_file_opens():
    root = FORMAT_1 / "every-section"
    sections = set(read_yaml(root / "params.yaml")) - {"format"}
    assert len(sections) == 10 and all(steps_of(section, root) for section in sections)


@pytest.mark.parametrize("suite", ["experiments", "selective", "release", "lab"])
def test_dvc_is_asked_for_no_key_that_a_released_params_file_lacks(suite):
    params = read_yaml((root := FORMAT_1 / "every-section") / "params.yaml")
    stages = YAML().load(pipeline_text(suite, root))["stages"].values()
    keys = [key.split(".") for stage in stages for key in stage.get("params", ())]
    assert keys and all(key[-1] in reduce(getitem, key[:-1], params) for key in keys)


def test_a_released_studys_results_open():
    folder = FORMAT_1 / "results/starter"
    outputs, (totals, intervals) = study_views.Outputs.load(folder), study_views.load_scores(folder)
    assert outputs.texts["copy"] == outputs.sources and len(outputs.scores) == 20
    assert totals["copy"]["self_bleu"] == intervals["copy"]["self_bleu"][0] == 100
    assert "ta_ss_db" in study_views.side_by_side(outputs, 0).data


def test_a_released_stage_folder_is_read_by_the_next_stage(tiny, tmp_path, monkeypatch):
    Project(tmp_path, tiny)
    shutil.copytree(
        FORMAT_1 / "prepare", tmp_path / "results/starter/work/prepare", dirs_exist_ok=True
    )
    monkeypatch.chdir(tmp_path)
    assert len(Stage("corrupt", "starter", scratch=True).read("prepare", "train.jsonl")) == 48


def test_a_released_adapter_gives_the_same_logits(tiny, monkeypatch):
    monkeypatch.chdir(Path(tiny["bart"]).parent)  # its base is the folder `bart`
    model = Backbone.load(FORMAT_1 / "adapter").model
    ids = torch.tensor([[0, 50, 900, 60, 901, 2]], device=model.device)
    logits = model(input_ids=ids, decoder_input_ids=ids).logits[0, -1, [10, 20, 900, 901]]
    assert logits.tolist() == pytest.approx([0.8675, 1.5586, 1.9399, 1.2471], abs=2e-3)


def test_a_released_side_file_is_resumed(tmp_path, monkeypatch):
    class Unchanging:
        def __init__(self, *arguments, **options):
            self.load = lambda: None

        def __call__(self, texts, *arguments, **options):
            return [{"source": text, "paraphrases": [], "note": None} for text in texts]

    monkeypatch.setattr(paralab, "Paraphraser", Unchanging)
    monkeypatch.chdir(tmp_path)
    shutil.copy(FORMAT_1 / "out.txt.59961c276c28.partial", tmp_path)
    Path("in.txt").write_text("".join(f"line {i}\n" for i in range(20)))
    assert main(["paraphrase", "--input", "in.txt", "--output", "out.txt"]) == 0
    assert Path("out.txt").read_text().splitlines()[15:17] == ["LINE 15", "line 16"]
