"""The `lab` section of `params.yaml`."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from paralab.settings import Basics, Decoding, Judging, Launch, Name, Rank, Scorers, Section
from paralab.study.params import LAB, load_suite


class Plan(Section):
    seed: Annotated[int, Field(ge=0)]
    model: Name | None  # None: the paraphraser's default
    sources: Annotated[int, Field(ge=2)]
    decode: Decoding
    rank: Rank
    scorers: Scorers

    def basics(self) -> Basics:
        """With no judge, which would double the download and the time."""
        shared = {"seed": self.seed, "scorers": self.scorers, "launch": Launch()}
        return Basics.model_validate({"lang": "en", "evaluate": Judging(judged=0), **shared})


def load_plan(root: Path) -> Plan:
    return load_suite(LAB, Plan, root)
