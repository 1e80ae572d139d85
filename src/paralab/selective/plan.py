"""The `selective` section of `params.yaml`."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from paralab.errors import InputError
from paralab.experiments.plan import Several, Size
from paralab.settings import (
    Basics,
    Count,
    Decoding,
    Judging,
    Language,
    Launch,
    Name,
    Scorers,
    Section,
    Share,
    Training,
)
from paralab.study.params import SELECTIVE, load_study, load_suite

# The columns of the paper's table 1.
TAGGERS = {
    "mscoco": ("none", "auto", "ner", "oracle"),
    "comqa": ("none", "ner", "oracle"),
    "parabank": ("none", "ner", "oracle"),
    "qqp": ("none", "ner"),
    "atec": ("none", "ner"),
}
CLUSTERED = tuple(corpus for corpus, taggers in TAGGERS.items() if "oracle" in taggers)


class CorpusPlan(Section):
    backbone: Name
    shared: Count  # untagged pairs, for the checkpoint that the columns start from
    pairs: Count  # for each column
    with_entities: Annotated[int, Field(ge=0)] = 0
    dev: Size
    test: Size
    ner: Name | None = None
    names: list[Name] = []

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if bool(self.ner) == bool(self.names):
            raise ValueError("give either ner, a model, or names, a list")
        if self.with_entities > self.pairs:
            raise ValueError("with_entities must be at most pairs")
        return self


class AutoTagger(Section):
    model: Name
    sentences: Count
    epochs: Count
    batch_size: Count
    lr: Annotated[float, Field(gt=0)]


class Substitute(Training):
    sentences: Count
    deletion: Share


class Diversity(Section):
    corpus: Literal["mscoco", "comqa", "parabank", "qqp"]
    w: Several[Share]


class Together(Section):
    study: Name
    sources: Size
    decode: Decoding


class Plan(Section):
    seed: Annotated[int, Field(ge=0)]
    data: Name = "data"
    pretrain: Training
    finetune: Training
    beams: Annotated[int, Field(ge=2)]
    evaluate: Judging
    scorers: Scorers
    launch: Launch
    mscoco: CorpusPlan
    comqa: CorpusPlan
    parabank: CorpusPlan
    qqp: CorpusPlan
    atec: CorpusPlan
    substitute: Substitute | None
    auto_tagger: AutoTagger
    diversity: Diversity
    together: Together

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        if 0 not in self.diversity.w:
            raise ValueError("diversity.w must hold 0, with which the others are compared")
        if max(self.diversity.w) + self.finetune.smoothing > 1:
            raise ValueError("diversity.w must be at most 1 − finetune.smoothing")
        self.scorers.refuse(self.evaluate.judge)
        if not self.evaluate.judged:
            raise ValueError("evaluate.judged must be above 0: the verdicts rest on meaning_kept")
        return self

    def of(self, corpus: str) -> CorpusPlan:
        return getattr(self, corpus)

    def basics(self, corpus: str) -> Basics:
        lang: Language = "zh" if corpus == "atec" else "en"
        shared = {key: getattr(self, key) for key in ("seed", "evaluate", "scorers", "launch")}
        return Basics(lang=lang, **shared)

    def beam_search(self, keep: int = 1) -> Decoding:
        """The paper's decoding: no blocking, and no ranker."""
        return Decoding(p=0.0, dictionaries=1, beams=self.beams, keep=keep)


def load_plan(root: Path) -> Plan:
    plan = load_suite(SELECTIVE, Plan, root)
    if load_study(plan.together.study, root).prepare.corpus != "qqp":
        raise InputError(
            f"params.yaml: {SELECTIVE}.together.study must be a study on qqp, "
            f"which {plan.together.study} is not"
        )
    return plan
