"""The commands that `dvc.yaml` and the Makefile call: python -m paralab.study COMMAND ..."""

import argparse
import os
import sys
from pathlib import Path

from paralab.errors import InputError
from paralab.experiments.plan import NEEDS, load_plan
from paralab.study.code import STAGES, extract
from paralab.study.params import EXPERIMENTS, load_study, project_root, read_yaml, study_names
from paralab.study.pipelines import pipeline_text, sync


def _run(command: str, study: str | None, stage: str | None) -> None:
    root = project_root()
    os.chdir(root)
    names = [study] if study else study_names(root)
    if not study and EXPERIMENTS in read_yaml(root / "params.yaml"):
        names.append(EXPERIMENTS)
    for name in names:
        stages = tuple(NEEDS) if name == EXPERIMENTS else STAGES
        if stage and stage not in stages:
            raise InputError(f"{name} has no stage {stage!r}, only {', '.join(stages)}")
        if name == EXPERIMENTS:
            load_plan(root)
        elif command != "code":
            load_study(name, root)
        _run_one(command, name, str(stage), stages, root)
    if command == "refresh":
        from paralab.study.tables import pages, refreshed

        for page in filter(Path.is_file, pages(root)):
            page.write_text(refreshed(page, root), encoding="utf-8", newline="\n")


def _run_one(command: str, name: str, stage: str, stages: tuple[str, ...], root: Path) -> None:
    # The imports wait until they are needed: these commands run on every `dvc repro`.
    if name == EXPERIMENTS:
        from paralab.experiments.pipeline import experiments_text, inputs_text
    if command == "code":
        text = inputs_text(stage, root) if name == EXPERIMENTS else extract(stage, root)
        path = root / ".code" / name / f"{stage}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
    elif command == "sync":
        text = experiments_text(root) if name == EXPERIMENTS else pipeline_text(name, root)
        sync(name, root, text)
    elif command == "check":
        from paralab.study.preflight import check

        check(name, root)
    elif command == "run":
        from paralab.study.runner import run_notebook

        run_notebook(stage, name, root)
    else:
        from paralab.study.runner import refresh_prose

        for outdated in refresh_prose(name, stages, root):
            print(f"{name}: the code of {outdated} has changed; only a rerun can refresh it")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m paralab.study")
    parser.set_defaults(stage=None)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, purpose in {
        "sync": "write studies/<study>/dvc.yaml",
        "refresh": "update the executed notebooks' prose and the docs' tables",
        "check": "check a study's settings and data",
        "code": "write what a stage's result depends on",
        "run": "execute a stage's notebook",
    }.items():
        command = commands.add_parser(name, help=purpose)
        command.add_argument("study", nargs="?" if name in ("sync", "refresh") else None)
        if name in ("code", "run"):
            command.add_argument("stage")
    try:
        _run(**vars(parser.parse_args()))
    except InputError as error:
        print(f"paralab: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
