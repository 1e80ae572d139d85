"""The study `release` as DVC stages, and the data that each rests on."""

from pathlib import Path

from paralab.release.plan import load_plan
from paralab.selective.corpora import files_of
from paralab.study.params import RELEASE
from paralab.study.steps import Step, checksums, model_files

_PAIRS = ("seed", "sources", "pairs", "scorers")
# For each stage, the keys of the section that it reads.
KEYS = {
    "pairs": _PAIRS,
    "backbones": (*_PAIRS, "judge", "launch", "backbones"),
    "train": (*_PAIRS, "judge", "launch", "train"),
    "evaluate": (*_PAIRS, "judge", "rivals"),
}
_OTHERS_HOLD_OUT = ("starter.prepare", "selective.parabank.dev")


def steps(root: Path) -> dict[str, Step]:
    load_plan(root)
    return {
        name: Step(
            notebook=f"{RELEASE}/{name}",
            params=[*(f"{RELEASE}.{key}" for key in keys), *_OTHERS_HOLD_OUT],
            reads=[f"{RELEASE}/work/train"] if name == "evaluate" else [],
            keeps_model=name == "train",
            has_metrics=name == "evaluate",
        )
        for name, keys in KEYS.items()
    }


def data_checksums(name: str, root: Path) -> dict[str, str]:
    plan = load_plan(root)
    files = [
        file for corpus in ("qqp", "parabank", "mscoco") for file in files_of(corpus, plan.data)
    ]
    models = {
        "backbones": [recipe.backbone for recipe in plan.backbones.recipes],
        "train": [plan.train.backbone],
        "evaluate": [plan.rivals.untrained, plan.rivals.prompted],
    }
    return checksums(
        files + [file for model in models.get(name, ()) for file in model_files(model)]
    )
