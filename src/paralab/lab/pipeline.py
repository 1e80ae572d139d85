"""The study `lab` as one DVC stage."""

from pathlib import Path

from paralab.corpora.sources import STARTER
from paralab.lab.plan import load_plan
from paralab.study.params import LAB
from paralab.study.steps import Step, checksums, model_files


def steps(root: Path) -> dict[str, Step]:
    load_plan(root)
    return {"ablate": Step("labs/study/ablate", [LAB, "starter.prepare"], has_metrics=True)}


def data_checksums(name: str, root: Path) -> dict[str, str]:
    model = load_plan(root).model
    return checksums([STARTER, *(model_files(model) if model else ())])
