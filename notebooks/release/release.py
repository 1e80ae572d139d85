"""The `release` section of `params.yaml`, and its stages."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from paralab.settings import (
    Count,
    Decoding,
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
from paralab.study.params import load_section
from paralab.study.steps import Step, suite_step

# What `make promote` copies where.
SHIPPED = {"train": "src/paralab/bundled", "train_labs": "src/paralab/lab/model"}
CORPORA = ("qqp", "parabank", "mscoco", "snips", "banking77", "tatoeba")
Most = Annotated[int, Field(ge=0)]


class Pairs(Section):
    """The most pairs from each corpus, and what a pair must be like."""

    qqp: Most
    parabank: Most
    starter: Most
    max_words: Count
    max_self_bleu: Share
    entailment: Share
    human_score: Annotated[float, Field(ge=0, le=100)]
    span_share: Share
    tatoeba: Most = 0
    bold: Most = 2400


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
    max_words: Count = 60


class Sources(Section):
    """How many are in each part, and the fewest words of a long statement."""

    dev: Size
    test: Size
    long: Count = 1


class Rivals(Section):
    """Each is left out if it is null."""

    untrained: Name | None = None
    prompted: Name | None = None
    prompt: str = ""
    commit: Name | None = None


class SelfTraining(Section):
    sources: Count = 320
    lr: Annotated[float, Field(gt=0)] = 2e-4


class Dial(Section):
    changes: Several[Share] = [0.0, 0.25, 0.5, 0.75, 1.0]


class Peers(Section):
    sources: Size = 100  # of each corpus


class Prompted(Section):
    model: Name


class Prompts(Section):
    models: Annotated[list[Prompted], Field(min_length=1)] = [
        Prompted(model=f"HuggingFaceTB/SmolLM2-{size}-Instruct")
        for size in ("135M", "360M", "1.7B")
    ]
    sources: Count = 20  # of dev's questions, and as many of its model-written sentences
    decode: Decoding = Decoding(dictionaries=2, beams=2, block_inflections=True, batch_size=10)


class Plan(Section):
    seed: Seed
    data: Name = "data"
    sources: Sources
    pairs: Pairs
    backbones: Backbones
    train: Recipe
    rivals: Rivals
    prompts: Prompts = Prompts()
    scorers: Scorers
    launch: Launch
    judge: Name
    self_training: SelfTraining = SelfTraining()
    train_labs: Recipe | None = None  # None: as `train`
    dial: Dial = Dial()
    peers: Peers = Peers()

    @model_validator(mode="after")
    def _judge_never_ranks(self) -> Self:
        self.scorers.refuse(self.judge)
        return self


def load_plan(root: Path) -> Plan:
    return load_section("release", Plan, root)


def data_folder(corpus: str, root: Path) -> str:
    return load_plan(root).data


def steps(root: Path) -> dict[str, Step]:
    """The stages after `train` try the adapter that ships, whatever `train` gives here."""
    load_plan(root)

    def step(name: str, keys: str, **declared: Any) -> Step:
        own = [f"release.{key}" for key in ("seed", "sources", "pairs", "scorers", *keys.split())]
        params = [*own, "starter.prepare", "selective.parabank.dev"]  # what the others hold out
        data = [f"release/{corpus}" for corpus in (*CORPORA, *declared.pop("data", ()))]
        files = ["notebooks/release/written", *declared.pop("files", ())]
        return suite_step("release", name, params=params, data=data, files=files, **declared)

    def work(stages: str) -> list[str]:
        return [f"release/work/{stage}" for stage in stages.split()]

    def reading(name: str, earlier: str, result: str) -> Step:
        # Labelling newly trained backbones must not outdate the readings of what ships.
        labels = "reading_bake_off" if earlier == "bake_off" else "reading"
        return Step(
            "release/reading",
            params=["release.seed"],
            reads=work(earlier),
            keeps=["unlabelled.csv"],
            writes=[result],
            files=[f"notebooks/release/{labels}.csv"],
            arguments={"name": name},
        )

    read, shipped = ["outputs.jsonl"], [SHIPPED["train"]]
    training: dict[str, Any] = {"reads": work("pairs"), "keeps": ["model"]}
    return {
        "pairs": step("pairs", "", keeps=["pairs.jsonl", *read]),
        "backbones": step("backbones", "launch backbones", reads=work("pairs"), keeps=["models"]),
        "bake_off": step("bake_off", "backbones", reads=work("backbones"), keeps=read),
        "train": step("train", "launch train", **training),
        "train_labs": step(
            "train_labs",
            "launch train train_labs",
            notebook="release/train",
            arguments={"name": "train_labs"},
            **training,
        ),
        "self_training": step(
            "self_training",
            "launch train self_training",
            reads=work("pairs"),
            files=shipped,
            keeps=read,
        ),
        "dial": step("dial", "dial", files=shipped, keeps=read),
        "evaluate": step(
            "evaluate",
            "judge rivals",
            files=shipped,
            keeps=["sentences.csv", *read],
            also="evaluate/sentences.csv metrics.json summary.json",
            figure=("dots", "scores parts"),
        ),
        "peers": step("peers", "peers", files=shipped, data=["tpme", "protaugment"], keeps=read),
        "prompts": step("prompts", "judge prompts", keeps=["sentences.csv", *read]),
        "reading": reading("reading", "evaluate", "reading.json"),
    } | {
        f"read_{name}": reading(f"read_{name}", name, f"release/read_{name}/result.json")
        for name in ("pairs", "bake_off", "self_training", "dial")
    }
