"""The experiments as DVC stages: `studies/experiments/dvc.yaml`, and what each stage rests on."""

import json
from pathlib import Path

from paralab.corpora.sources import corpus_files
from paralab.errors import InputError
from paralab.experiments.plan import NEEDS, Plan, load_plan
from paralab.experiments.wordnet import wordnet_files
from paralab.storage import checksum
from paralab.study.code import extract
from paralab.study.params import EXPERIMENTS, load_study
from paralab.study.pipelines import pipeline_path

_HEAD = f"""\
# Generated from paralab.experiments.plan by `python -m paralab.study sync`.
stages:
  # Checks an experiment's settings and data, and writes the checksums of its code and its files.
  inputs:
    foreach: [{", ".join(NEEDS)}]
    do:
      wdir: ../..
      cmd: python -m paralab.study code {EXPERIMENTS} ${{item}}
      always_changed: true
      outs: [".code/{EXPERIMENTS}/${{item}}.txt"]
"""
_STAGE = """
  {name}:
    wdir: ../..
    cmd: python -m paralab.study run {section} {name}
    deps: [{deps}]
    params: [{params}]
    outs: [results/{section}/{name}: {{cache: false}}]
"""


def experiments_text(root: Path) -> str:
    plan, text = load_plan(root), _HEAD
    for name, needs in NEEDS.items():
        studies = {role: plan.study_of(role) for role in needs.studies}
        deps = [f".code/{EXPERIMENTS}/{name}.txt"]
        deps += [f"results/{output.format(**studies)}" for output in needs.outputs]
        params = [f"{EXPERIMENTS}.{name}"] if name in Plan.model_fields else []
        params += dict.fromkeys(studies.values())
        text += _STAGE.format(
            section=EXPERIMENTS, name=name, deps=", ".join(deps), params=", ".join(params)
        )
    return text


def filled_sheets(plan: Plan) -> list[Path]:
    if plan.ratings.filled is None:
        return []
    folder = Path(plan.ratings.filled).expanduser()
    # An open spreadsheet leaves a lock file beside it.
    sheets = [f for f in folder.glob("[!.~]*") if f.is_file()]
    if not sheets:
        raise InputError(f"{EXPERIMENTS}.ratings.filled: there are no sheets in {folder}")
    return sorted(sheets)


def data_checksums(name: str, plan: Plan, root: Path) -> dict[str, str]:
    """Of the files from outside the repository that the experiment reads."""
    files = [plan.data_file(file) for file in NEEDS[name].files]
    for role in NEEDS[name].studies:
        study = load_study(plan.study_of(role), root)
        files += corpus_files(study.prepare)
        files += [file for file in sorted(Path(study.backbone).glob("*")) if file.is_file()]
    if name == "baselines":
        files += wordnet_files(Path(plan.baselines.wordnet))
    if name == "ratings":  # by number, since a sheet may be named after its rater
        return {f"sheet {i}": checksum(file) for i, file in enumerate(filled_sheets(plan), 1)}
    return {f"{file.parent.name}/{file.name}": checksum(file) for file in files}


def inputs_text(name: str, root: Path) -> str:
    pipeline = pipeline_path(EXPERIMENTS, root)
    if not pipeline.is_file() or pipeline.read_text(encoding="utf-8") != experiments_text(root):
        raise InputError(
            "the experiments' pipeline is out of date: run python -m paralab.study sync"
        )
    checksums = data_checksums(name, load_plan(root), root)
    return f"{extract(name, root)}# {json.dumps(checksums)}\n"
