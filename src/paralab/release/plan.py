"""The `release` section of `params.yaml`."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from paralab.experiments.plan import Size
from paralab.settings import (
    Basics,
    Count,
    Judging,
    Launch,
    Name,
    Scorers,
    Section,
    Share,
    Training,
)
from paralab.study.params import RELEASE, load_suite


class Pairs(Section):
    """The most pairs from each corpus, and what a pair must be like."""

    qqp: Count
    parabank: Count
    starter: Count
    max_words: Count
    max_self_bleu: Share
    entailment: Share
    human_score: Annotated[float, Field(ge=0, le=100)]
    span_share: Share


class Recipe(Training):
    backbone: Name
    lora_rank: Count

    @model_validator(mode="after")
    def _fits_an_adapter(self) -> Self:
        if not self.freeze_embeddings:
            raise ValueError("freeze_embeddings must be true, or the adapter would be too large")
        return self


class Backbones(Section):
    pairs: Count
    recipes: Annotated[list[Recipe], Field(min_length=1)]


class Sources(Section):
    """In each of the three parts."""

    dev: Size
    test: Size


class Rivals(Section):
    untrained: Name
    prompted: Name
    prompt: str


class Plan(Section):
    seed: Annotated[int, Field(ge=0)]
    data: Name = "data"
    sources: Sources
    pairs: Pairs
    backbones: Backbones
    train: Recipe
    rivals: Rivals
    scorers: Scorers
    launch: Launch
    judge: Name

    @model_validator(mode="after")
    def _judge_never_ranks(self) -> Self:
        self.scorers.refuse(self.judge)
        return self

    def basics(self) -> Basics:
        """Every source is judged."""
        judged = 3 * max(self.sources.dev, self.sources.test)
        shared = {"seed": self.seed, "scorers": self.scorers, "launch": self.launch}
        evaluate = Judging(judge=self.judge, judged=judged)
        return Basics.model_validate({"lang": "en", "evaluate": evaluate, **shared})


def load_plan(root: Path) -> Plan:
    return load_suite(RELEASE, Plan, root)
