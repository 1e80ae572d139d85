"""The `augmentation` section of `params.yaml`, and its stages."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from paralab.settings import Count, Name, Section, Seed, Share
from paralab.study.params import load_section
from paralab.study.steps import Step, suite_step

CORPORA = ("hwu64", "banking77", "snips")


class Paraphrases(Section):
    """The options of `paralab.augment`."""

    model: Name | None = None
    n: Count = 5
    change: Share = 0.5
    keep_entities: bool = True


class Evaluate(Section):
    split: Literal["dev", "test"] = "test"
    shots: Annotated[list[Count], Field(min_length=1)] = [5, 10]
    draws: Count = 5
    penalties: Annotated[list[Annotated[float, Field(gt=0)]], Field(min_length=1)]
    model: Name  # that gives the embeddings
    resamples: Count = 1000


class Plan(Section):
    seed: Seed
    data: Name = "data"
    pool: Count  # requests of each intent that are paraphrased
    judged: Count
    paraphrases: Paraphrases
    evaluate: Evaluate


def load_plan(root: Path) -> Plan:
    return load_section("augmentation", Plan, root)


def data_folder(corpus: str, root: Path) -> str:
    return load_plan(root).data


def steps(root: Path) -> dict[str, Step]:
    plan = load_plan(root)
    data = {corpus: f"augmentation/intents_{corpus}" for corpus in CORPORA}
    keys = [f"augmentation.{key}" for key in ("seed", "pool", "paraphrases")]
    found = {
        corpus: suite_step(
            "augmentation",
            corpus,
            notebook="augmentation/paraphrase",
            params=[*keys, "augmentation.judged"],
            keeps=["rows.jsonl"],
            data=[data[corpus]],
            files=[] if plan.paraphrases.model else ["src/paralab/bundled"],
            arguments={"corpus": corpus},
        )
        for corpus in CORPORA
    }
    panels = {"tfidf": "on TF-IDF: gain, points", "embeddings": "on embeddings: gain, points"}
    found["evaluate"] = suite_step(
        "augmentation",
        "evaluate",
        params=[*keys, "augmentation.evaluate"],
        reads=[f"augmentation/work/{corpus}" for corpus in CORPORA],
        keeps=[],
        data=[*data.values(), "augmentation/protaugment_all"],
        figure=("dots", "gains", panels),
    )
    return found
