"""The `selective` section of `params.yaml`, and its stages."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from paper_b import CLUSTERED, TAGGERS
from paralab.errors import InputError
from paralab.settings import (
    Count,
    Decoding,
    Judging,
    Launch,
    Name,
    Scorers,
    Section,
    Seed,
    Several,
    Share,
    Size,
    Training,
)
from paralab.study.params import load_section, load_study
from paralab.study.steps import Step, suite_step


class CorpusPlan(Section):
    backbone: Name
    shared: Count  # untagged pairs, for the checkpoint that the columns start from
    pairs: Count  # for each column
    with_entities: Annotated[int, Field(ge=0)] = 0
    practice: Share = 0.0  # of the NER column's pairs without a name, that get made-up ones
    every_sentence: bool = False  # whether any sentence of a held-out cluster is a test of NER tags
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


class Seeds(Section):
    corpus: Literal["comqa", "parabank", "qqp"] = "qqp"
    seeds: Several[Seed] = [0, 1, 2]


class Together(Section):
    study: Name
    sources: Size
    decode: Decoding


class Plan(Section):
    seed: Seed
    data: Name = "data"
    pretrain: Training
    finetune: Training
    beams: Size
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
    seeds: Seeds = Seeds()

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        if 0 not in self.diversity.w:
            raise ValueError("diversity.w must hold 0, with which the others are compared")
        if max(self.diversity.w) + self.finetune.smoothing > 1:
            raise ValueError("diversity.w must be at most 1 − finetune.smoothing")
        self.scorers.refuse(self.evaluate.judge)
        if not self.evaluate.judged:
            raise ValueError("evaluate.judged must be above 0: the verdicts rest on acceptable")
        return self


def load_plan(root: Path) -> Plan:
    plan = load_section("selective", Plan, root)
    if load_study(plan.together.study, root).prepare.corpus != "qqp":
        raise InputError(
            f"params.yaml: selective.together.study must be a study on qqp, "
            f"which {plan.together.study} is not"
        )
    return plan


def data_folder(corpus: str, root: Path) -> str:
    return load_plan(root).data


def steps(root: Path) -> dict[str, Step]:
    plan = load_plan(root)
    training, scores = "pretrain finetune beams launch", "r r_vs_s"
    pseudo_pairs = f"{plan.together.study}/work/pseudo_label"
    swept = ("trade_off", "scores", "w", "r_vs_s", ["r", "acceptable"])
    f1 = {"span_f1": "F1 over spans", "word_f1": "F1 over words"}

    noise = "selective/seeds/result.json"

    def step(name: str, keys: str, corpora: str, panels: str = "", **declared: Any) -> Step:
        """Unless it `reads` other things, it reads the models of its corpora's columns."""
        names = ["seed", "evaluate", "scorers", *keys.split(), *corpora.split()]
        usual = {
            "params": [f"selective.{key}" for key in names] + declared.pop("study", []),
            "reads": [f"selective/work/{corpus}" for corpus in corpora.split()],
            "data": [f"selective/{corpus}" for corpus in corpora.split()],
            "figure": ("dots", "scores", panels.split()),
        }
        return suite_step("selective", name, **usual | declared)

    def columns(corpus: str) -> Step:
        extra = {"mscoco": "auto_tagger", "atec": "substitute"}.get(corpus, "")
        return step(
            corpus,
            f"{training} {extra}",
            corpus,
            scores,
            notebook="selective/columns",
            reads=[noise, *["selective/work/auto_tagger"] * (corpus == "mscoco")],
            keeps=["sentences.csv", "models"],
            also=f"{corpus}/sentences.csv",
            arguments={"corpus": corpus},
        )

    clustered = " ".join(CLUSTERED)
    return {
        "auto_tagger": step(
            "auto_tagger",
            "auto_tagger",
            clustered,
            reads=[],
            keeps=["sentences.csv", "model"],
            figure=("dots", "scores", f1),
        ),
        "seeds": step("seeds", f"{training} seeds", plan.seeds.corpus, scores, reads=[]),
        **{corpus: columns(corpus) for corpus in TAGGERS},
        "table": step(
            "table",
            "",
            "",
            f"{scores} acceptable copies",
            reads=[f"selective/{corpus}/result.json" for corpus in TAGGERS],
            also="metrics.json",
        ),
        "leak": step("leak", "beams", clustered, scores),
        "diversity": step(
            "diversity",
            f"{training} diversity",
            plan.diversity.corpus,
            figure=swept,
            reads=[f"selective/work/{plan.diversity.corpus}", noise],
        ),
        "together": step(
            "together",
            f"{training} together",
            "qqp",
            "acceptable r_vs_s tags_kept copies",
            study=[plan.together.study],
            reads=["selective/work/qqp", pseudo_pairs, noise],
        ),
        "chinese": step("chinese", "beams substitute", "atec", "chinese copies r"),
        "cross_lingual": step(
            "cross_lingual",
            f"{training} substitute",
            "qqp atec",
            "chinese tags_kept copies",
            reads=["selective/work/atec"],
        ),
    }
