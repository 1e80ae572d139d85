"""The study `selective` as DVC stages, and the data that each rests on."""

from pathlib import Path
from typing import Any

from paralab.errors import InputError
from paralab.selective.corpora import files_of
from paralab.selective.plan import CLUSTERED, TAGGERS, Plan, load_plan
from paralab.study.params import SELECTIVE, load_study
from paralab.study.steps import Step, checksums, model_files

_SCORING = ("seed", "evaluate", "scorers")
_CHAIN = (*_SCORING, "pretrain", "finetune", "beams", "launch")


def _keys(plan: Plan) -> dict[str, tuple[str, ...]]:
    """For each stage, the keys of the section that it reads."""
    extra = {"mscoco": ("auto_tagger",), "atec": ("substitute",)}
    return {
        "auto_tagger": (*_SCORING, *CLUSTERED, "auto_tagger"),
        **{corpus: (*_CHAIN, corpus, *extra.get(corpus, ())) for corpus in TAGGERS},
        "table": _SCORING,
        "leak": (*_CHAIN, *CLUSTERED),
        "diversity": (*_CHAIN, plan.diversity.corpus, "diversity"),
        "together": (*_CHAIN, "qqp", "together"),
        "chinese": (*_CHAIN, "atec", "substitute"),
        "cross_lingual": (*_CHAIN, "qqp", "atec", "substitute"),
    }


def steps(root: Path) -> dict[str, Step]:
    plan = load_plan(root)
    return {
        name: Step(
            notebook=f"{SELECTIVE}/{'columns' if name in TAGGERS else name}",
            params=[f"{SELECTIVE}.{key}" for key in keys]
            + [plan.together.study] * (name == "together"),
            reads=[f"{SELECTIVE}/{corpus}" for corpus in TAGGERS if name == "table"],
            arguments={"corpus": name} if name in TAGGERS else {},
            keeps_model=name == "auto_tagger",
            has_metrics=name == "table",
        )
        for name, keys in _keys(plan).items()
    }


def recorded_settings(name: str, root: Path) -> dict[str, Any]:
    plan = load_plan(root)
    if name not in _keys(plan):
        raise InputError(f"there is no corpus {name!r}, only {', '.join(TAGGERS)}")
    settings = plan.model_dump(include=set(_keys(plan)[name]))
    if name == "together":
        settings["study"] = load_study(plan.together.study, root).model_dump()
    return settings


def data_checksums(name: str, root: Path) -> dict[str, str]:
    plan, files = load_plan(root), []
    for corpus in filter(TAGGERS.__contains__, _keys(plan)[name]):
        files += files_of(corpus, plan.data) + model_files(plan.of(corpus).backbone)
    return checksums(files)
