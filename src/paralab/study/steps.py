"""Every stage as data: its notebook, and all that it reads and writes.

The pipeline files, the fingerprints and a notebook's `Stage` all come from these declarations.
"""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from importlib import import_module
from operator import getitem
from pathlib import Path
from typing import Any

from paralab.errors import InputError
from paralab.settings import Section
from paralab.study.params import SUITES, load_study


@dataclass(frozen=True)
class Step:
    """One run of a notebook."""

    notebook: str  # under notebooks/, without its ending
    params: Sequence[str]  # keys of params.yaml
    reads: Sequence[str] = ()  # other stages' outputs, under results/
    keeps: Sequence[str] = ("sentences.csv",)  # in the stage's work folder, for DVC's cache
    writes: Sequence[str] = ()  # under results/, for git; the first is the record of the run
    data: Sequence[str] = ()  # what `fetch` brings, as "<section>/<corpus>"
    files: Sequence[str] = ()  # any other files, folders or models that it reads
    runs: Sequence[str] = ()  # other notebooks that it runs
    arguments: Mapping[str, str] = field(default_factory=dict)  # for the `parameters` cell
    figure: Sequence[Any] = ()  # a function of `figures`, the table that it draws, and arguments


def suite_step(suite: str, name: str, also: str = "", **declared: Any) -> Step:
    """A stage that writes `<name>/result.json`, and `also` these files, in its suite's folder."""
    writes = [f"{suite}/{file}" for file in (f"{name}/result.json", *also.split())]
    return Step(declared.pop("notebook", f"{suite}/{name}"), writes=writes, **declared)


_MODEL = ("model", "losses.jsonl")
# For each stage of a study: the keys that it reads, the stages that it reads, and what it keeps.
_STUDY = {
    "prepare": ("prepare", "", ("train.jsonl", "dev.jsonl", "test.jsonl")),
    "corrupt": ("corrupt adapt.epochs", "prepare", ("pairs.jsonl", "dev.jsonl")),
    "adapt": ("lang backbone corrupt.variant adapt launch", "corrupt", _MODEL),
    "pseudo_label": ("lang decode pseudo_label scorers launch", "prepare adapt", ("pairs.jsonl",)),
    "self_supervise": (
        "lang backbone decode pseudo_label scorers self_supervise launch",
        "prepare pseudo_label",
        _MODEL,
    ),
    "tagged_finetune": (
        "lang tagged_finetune scorers.ner launch",
        "prepare pseudo_label self_supervise",
        _MODEL,
    ),
    "evaluate": (
        "lang decode evaluate scorers",
        "prepare corrupt adapt pseudo_label self_supervise tagged_finetune",
        ("sentences.csv", "outputs.jsonl", "candidates.jsonl"),
    ),
}
STAGES = tuple(_STUDY)
NOTEBOOKS = {stage: f"{number:02}_{stage}" for number, stage in enumerate(STAGES, 1)}
_RESULTS = "run.json metrics.json summary.json intervals.json gains.json sentences.csv losses.csv"


def suite(name: str, root: Path) -> Any:
    """The module that declares a suite: `load_plan(root)`, `steps(root)` and `data_folder`."""
    if name == "lab":  # its settings are the labs' too
        return import_module("paralab.lab.plan")
    return beside_notebooks(name, root)


def beside_notebooks(name: str, root: Path) -> Any:
    """Import `notebooks/<name>/<name>.py`, and let the modules around it be imported too."""
    if (folder := str(root / "notebooks" / name)) not in sys.path:
        sys.path.append(folder)
    return import_module(name)


def settings_of(section: str, root: Path) -> Section:
    return suite(section, root).load_plan(root) if section in SUITES else load_study(section, root)


def steps_of(section: str, root: Path) -> dict[str, Step]:
    """A section's stages. Its settings are checked on the way."""
    if section in SUITES:
        return suite(section, root).steps(root)
    load_study(section, root)
    results = _RESULTS.split() + ["outputs.jsonl"] * (section == "starter")
    return {
        stage: Step(
            NOTEBOOKS[stage],
            params=[f"{section}.{key}" for key in ("seed", *keys.split())],
            reads=[f"{section}/work/{name}" for name in earlier.split()],
            keeps=keeps,
            writes=[f"{section}/{file}" for file in results if stage == "evaluate"],
            data=[f"{section}/corpus"] if stage == "prepare" else [],
            arguments={"study": section},
        )
        for stage, (keys, earlier, keeps) in _STUDY.items()
    }


def step_of(section: str, name: str, root: Path) -> Step:
    if name not in (steps := steps_of(section, root)):
        raise InputError(f"{section} has no stage {name!r}, only {', '.join(steps)}")
    return steps[name]


def maker_of(path: str) -> tuple[str, str]:
    """The section and the stage that write a path under results/."""
    section, first, *rest = path.split("/")
    return section, rest[0] if first == "work" else first if rest else "evaluate"


def values_of(step: Step, root: Path, **replaced: Section) -> dict[str, Any]:
    """The step's settings, with defaults filled in. `replaced` stands in for some sections."""
    keys = [key.split(".") for key in step.params]
    found = {
        name: (replaced.get(name) or settings_of(name, root)).model_dump()
        for name in {key[0] for key in keys}
    }
    return {".".join(key): reduce(getitem, key, found) for key in keys}
