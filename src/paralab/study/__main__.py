"""The commands that `dvc.yaml` and the Makefile call: python -m paralab.study COMMAND ..."""

import argparse
import os
import sys
from pathlib import Path

from paralab.errors import InputError
from paralab.files.storage import digest, write_json
from paralab.study import fetch, pipelines
from paralab.study.fingerprint import contents, fingerprint, identity, models_in
from paralab.study.params import SUITES, load_study, project_root, sections
from paralab.study.steps import beside_notebooks

# Slow imports wait until they are needed: these commands run dozens of times in a `dvc repro`.


def _sync(root: Path, study: str | None = None) -> None:
    """write the DVC file of a study, or of all"""
    for name in [study] if study else sections(root):
        pipelines.sync(name, root)


def _refresh(root: Path, study: str | None = None) -> None:
    """draw the figures, and update the docs' tables and the executed notebooks' prose"""
    beside_notebooks("report", root).write([study] if study else sections(root), root)


def _check(root: Path, study: str) -> None:
    """check a study's settings, and write down its models"""
    settings = load_study(study, root)
    if study != "starter":  # whose file also lists the other sections, and they may be amiss
        pipelines.check_current(study, root)
    if settings.pseudo_label.precision != "fp32":
        from paralab.models.loading import best_device
        from paralab.models.precision import check_precision

        check_precision(settings.pseudo_label.precision, best_device())
    models = {name: identity(name, root) for name in models_in(settings.model_dump())}
    write_json(root / ".code" / study / "models.json", models)


def _fetch(root: Path, study: str, corpus: str = "corpus") -> None:
    """find or download a study's corpus, or one of a suite's, and write its checksums"""
    write_json(root / ".code" / study / f"{corpus}.json", fetch.checksums(study, corpus, root))


def _code(root: Path, study: str, stage: str) -> None:
    """write what a stage's result depends on"""
    if study in SUITES:
        pipelines.check_current(study, root)
    write_json(root / ".code" / study / f"{stage}.txt", fingerprint(study, stage, root))


def _run(root: Path, study: str, stage: str) -> None:
    """execute a stage's notebook"""
    from paralab.study.runner import run_notebook

    run_notebook(study, stage, root)


def _seal(root: Path, study: str, stage: str) -> None:
    """write the checksum of a stage's work folder, unless this clone lacks its files"""
    if files := contents(root / "results" / study / "work" / stage):
        write_json(root / ".code" / study / f"{stage}.seal", {"contents": digest(files)})


def _promote(root: Path, study: str = "release") -> None:
    """ship the adapters that a study has trained: release, or judge"""
    from paralab.study.promotion import promote

    promote(study, root)


_COMMANDS = {
    _sync: ["study?"],
    _refresh: ["study?"],
    _check: ["study"],
    _fetch: ["study", "corpus?"],
    _code: ["study", "stage"],
    _run: ["study", "stage"],
    _seal: ["study", "stage"],
    _promote: ["study?"],
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m paralab.study")
    commands = parser.add_subparsers(required=True)
    for function, names in _COMMANDS.items():
        command = commands.add_parser(function.__name__[1:], help=function.__doc__)
        command.set_defaults(function=function)
        for name in names:
            command.add_argument(name.rstrip("?"), nargs="?" if name.endswith("?") else None)
    arguments = {key: value for key, value in vars(parser.parse_args()).items() if value}
    try:
        os.chdir(root := project_root())
        arguments.pop("function")(root, **arguments)
    except InputError as error:
        print(f"paralab: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
