"""The DVC files, written from the steps: one for each section, so that each has its own lock."""

import io
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from paralab.errors import InputError
from paralab.study.params import SUITES, sections
from paralab.study.steps import Step, maker_of, steps_of

# What plain `dvc repro` makes, in order. Any other section runs only when it is named.
PUBLISHED = ("starter", "qqp", "paranmt", *SUITES)
_UNSCORED = ("ablation", "benchmark", "paper")  # DVC would complain of their missing metrics
_HEAD = """\
# Written by `python -m paralab.study sync` from the stages' declarations (docs/architecture.md).
# A stage depends on a fingerprint in .code/: its code less comments, its settings and its models.
"""
TABLES, CITE = "results/tables", "results/cite"  # a page a section; the headlines as files
_COMMAND = "python -m paralab.study"


def pipeline_path(section: str, root: Path) -> Path:
    return root / "dvc.yaml" if section == "starter" else root / "studies" / section / "dvc.yaml"


def published(root: Path) -> dict[tuple[str, str], Step]:
    """The stages whose results the report shows."""
    names = filter(sections(root).__contains__, PUBLISHED)
    steps = ((name, *own) for name in names for own in steps_of(name, root).items())
    return {(section, name): step for section, name, step in steps if step.writes}


def figure_files(section: str, name: str, step: Step) -> list[str]:
    if section in SUITES:
        return [f"results/{section}/{name}/figure.png"] if step.figure else []
    return [f"results/{section}/figures/{own}.png" for own in ("scores", "losses") if step.writes]


def pipeline_text(section: str, root: Path) -> str:
    steps = steps_of(section, root)
    stages = _suite_checks(section, steps) if section in SUITES else _study_checks(section, steps)
    stages |= {name: _notebook(section, name, step, root) for name, step in steps.items()}
    stages |= _seals(section, steps)
    if section == "starter":
        stages["report"] = _report(root)
    else:
        for stage in stages.values():
            stage.get("do", stage)["wdir"] = "../.."
    yaml, text = YAML(), io.StringIO()
    yaml.indent(sequence=4, offset=2)
    yaml.dump({"stages": stages, **_shown(section, steps)}, text)
    return _HEAD + text.getvalue()


def sync(section: str, root: Path) -> None:
    path, text = pipeline_path(section, root), pipeline_text(section, root)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")
    # `dvc repro --dry` fails on a dependency that does not exist, so git keeps the empty folders.
    for name in _read_later(section, steps_of(section, root)):
        (folder := root / "results" / section / "work" / name).mkdir(parents=True, exist_ok=True)
        (folder / ".gitkeep").touch()


def check_current(section: str, root: Path) -> None:
    path = pipeline_path(section, root)
    if not path.is_file() or path.read_text(encoding="utf-8") != pipeline_text(section, root):
        raise InputError(f"the pipeline of {section} is out of date: run {_COMMAND} sync")


def _in_git(*paths: str) -> list[dict[str, Any]]:
    return [{path: {"cache": False}} for path in paths]


def _study_checks(study: str, steps: dict[str, Step]) -> dict[str, Any]:
    """The quick stages before the notebooks. Files outside the clone are looked at every time."""

    def looking(command: str, out: str, *deps: str) -> dict[str, Any]:
        stage = {"cmd": f"{_COMMAND} {command} {study}", "deps": list(deps), "params": [study]}
        return stage | {"always_changed": study != "starter", "outs": _in_git(out)}

    models = f".code/{study}/models.json"
    code = {
        "cmd": f"{_COMMAND} code {study} ${{key}}",
        "deps": ["notebooks/${item}.ipynb", "src/paralab", models],
        "params": [study],
        "outs": _in_git(f".code/{study}/${{key}}.txt"),
    }
    return {
        "check": looking("check", models, "src/paralab"),
        "fetch": looking("fetch", f".code/{study}/corpus.json", "src/paralab", models),
        "code": {"foreach": {name: step.notebook for name, step in steps.items()}, "do": code},
    }


def _suite_checks(suite: str, steps: dict[str, Step]) -> dict[str, Any]:
    def each(items: list[str], command: str, ending: str) -> dict[str, Any]:
        stage = {"cmd": f"{_COMMAND} {command} {suite} ${{item}}", "always_changed": True}
        outs = _in_git(f".code/{suite}/${{item}}.{ending}")
        return {"foreach": items, "do": stage | {"outs": outs}}

    data = [key.split("/") for step in steps.values() for key in step.data]
    corpora = list(dict.fromkeys(corpus for section, corpus in data if section == suite))
    fetch = {"fetch": each(corpora, "fetch", "json")} if corpora else {}
    return fetch | {"inputs": each(list(steps), "code", "txt")}


def _read_later(section: str, steps: dict[str, Step]) -> list[str]:
    """The stages whose work folders are read. Any suite may read a study's."""
    reads = {path for step in steps.values() for path in step.reads}
    return [name for name in steps if section not in SUITES or f"{section}/work/{name}" in reads]


def _seals(section: str, steps: dict[str, Step]) -> dict[str, Any]:
    """A notebook depends on a folder's checksum, which is in git, and not on the folder.

    So `dvc repro --allow-missing` can tell in a fresh clone that the notebook need not run.
    """
    seal = {
        "cmd": f"{_COMMAND} seal {section} ${{item}}",
        "deps": [f"results/{section}/work/${{item}}"],
        "outs": [{f".code/{section}/${{item}}.seal": {"cache": False, "persist": True}}],
    }
    names = _read_later(section, steps)
    return {"seal": {"foreach": names, "do": seal}} if names else {}


def _dependency(path: str) -> str:
    return ".code/{}/{}.seal".format(*maker_of(path)) if "/work/" in path else f"results/{path}"


def _is_given(key: str, root: Path) -> bool:
    """DVC refuses a key that is left to its default. The stage's fingerprint covers those."""
    found: Any = sections(root)
    for part in key.split("."):
        if part not in found:
            return False
        found = found[part]
    return True


def _notebook(section: str, name: str, step: Step, root: Path) -> dict[str, Any]:
    work = f"results/{section}/work"
    deps = [f".code/{section}/{name}.txt", *(f".code/{key}.json" for key in step.data)]
    cached = [f"{work}/{name}/{file}" for file in (*step.keeps, "stage.json")]
    cached += [f"{work}/logs/{name}.{ending}" for ending in ("json", "ipynb")]
    return {
        "cmd": f"{_COMMAND} run {section} {name}",
        "deps": deps + list(map(_dependency, step.reads)),
        "params": [key for key in step.params if _is_given(key, root)],
        "outs": [*cached, *_in_git(*(f"results/{path}" for path in step.writes))],
    }


def _report(root: Path) -> dict[str, Any]:
    """It says which results are older than the code, so it depends on the code too."""
    steps = published(root)
    results = [f"results/{path}" for step in steps.values() for path in step.writes]
    figures = [file for key, step in steps.items() for file in figure_files(*key, step)]
    return {
        "cmd": f"{_COMMAND} refresh",
        "deps": [*results, "src/paralab", "notebooks", "params.yaml"],
        "outs": _in_git("results/report.md", TABLES, CITE, *figures),
    }


def _shown(section: str, steps: dict[str, Step]) -> dict[str, Any]:
    """What `dvc metrics` and `dvc plots` show when they are given no target."""
    summary = f"{section}/summary.json"
    if section in _UNSCORED or not any(summary in step.writes for step in steps.values()):
        return {}
    results = f"{'' if section == 'starter' else '../../'}results/{section}"
    if section in SUITES:
        return {"metrics": [f"{results}/summary.json"]}
    scatters = {"sentences": ("self_bleu", "bert_ibleu"), "losses": ("step", "loss")}
    plots = [
        {f"{results}/{name}.csv": {"template": "grouped", "x": x, "y": y}}
        for name, (x, y) in scatters.items()
    ]
    return {"metrics": [f"{results}/summary.json"], "plots": [*plots, f"{results}/figures"]}
