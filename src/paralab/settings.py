"""Every setting, with its type and its limits. `params.yaml` is checked against these."""

from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

Count = Annotated[int, Field(ge=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Name = Annotated[str, Field(min_length=1)]
Precision = Literal["fp32", "int8", "bf16"]
Rank = Literal["bert-ibleu", "faithful"]
# The languages for which bert-score publishes a baseline.
Language = Literal["en", "cs", "de", "es", "et", "fi", "fr", "it", "lv", "pt", "zh"]
Size = Annotated[int, Field(ge=2)]
Seed = Annotated[int, Field(ge=0)]
MEANING = "facebook/bart-large-mnli"  # the model behind meaning_kept


def _distinct(values: list[Any]) -> list[Any]:
    if len(set(values)) < len(values):
        raise ValueError("a value is given twice")
    return values


Value = TypeVar("Value")
Several = Annotated[list[Value], Field(min_length=2), AfterValidator(_distinct)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


def explain(error: ValidationError, *within: str) -> str:
    """One line that names each bad key and its value."""
    problems = []
    for problem in error.errors():
        key = ".".join(map(str, (*within, *problem["loc"])))
        if problem["type"] == "extra_forbidden":
            problems.append(f"{key}: unknown key")
        elif problem["type"] in ("missing", "value_error"):
            problems.append(f"{key}: {problem['msg'].removeprefix('Value error, ')}")
        else:
            problems.append(f"{key}: {problem['msg']}, not {problem['input']!r}")
    return "; ".join(problems)


class Prepare(Section):
    corpus: Literal["starter", "qqp", "paranmt", "file"]
    path: Name | None = None
    column: Name | None = None
    train: Count
    dev: Size
    test: Size
    skip: Annotated[int, Field(ge=0)] = (
        0  # test sources that are passed over, since they have been looked at
    )
    max_words: Count = 40

    @model_validator(mode="after")
    def _path_fits_corpus(self) -> Self:
        if self.corpus == "file" and self.path is None:
            raise ValueError("corpus: file needs a path")
        if self.corpus == "starter" and self.path is not None:
            raise ValueError("corpus: starter reads no path; for your own text set corpus: file")
        return self


class Corrupt(Section):
    variant: Literal["delete_shuffle", "no_shuffle", "add_mask"] = "delete_shuffle"
    deletion: Share = 0.3
    spread: Share = 0.0

    @model_validator(mode="after")
    def _rates_are_shares(self) -> Self:
        if self.spread > self.deletion or self.deletion + self.spread > 1:
            raise ValueError("deletion ± spread must stay between 0 and 1")
        return self


class Training(Section):
    epochs: Count = 1
    batch_size: Count = 32
    lr: Annotated[float, Field(gt=0)] = 5e-4
    warmup: Share = 0.05
    dropout: bool = False
    freeze_embeddings: bool = True
    lora_rank: Annotated[int, Field(ge=0)] = 0
    smoothing: Annotated[float, Field(ge=0, lt=1)] = 0.0
    diversity: Share = 0.0
    checkpoint_steps: Count = 100
    mixed_precision: bool = False

    @model_validator(mode="after")
    def _loss_is_bounded(self) -> Self:
        if self.diversity + self.smoothing > 1:
            raise ValueError("diversity must be at most 1 − smoothing")
        return self


class SelfSupervise(Training):
    reverse: bool = True
    rounds: Count = 1


class TaggedFinetune(Training):
    untagged_share: Annotated[float, Field(ge=0, lt=1)] = 0.25


class Decoding(Section):
    p: Share = 0.5
    dictionaries: Count = 5
    beams: Size = 4
    keep: Count = 2
    distinct: bool = False
    block_cases: bool = True
    block_inflections: bool = False
    block_closed_class: bool = False
    block_entities: bool = True
    search: Literal["shared", "generate"] = "shared"
    batch_size: Count = 32
    margin: Annotated[float, Field(gt=0)] | None = None

    @model_validator(mode="after")
    def _keep_fits_beams(self) -> Self:
        if self.margin and self.search == "generate":
            raise ValueError("margin needs search: shared")
        if self.keep > self.beams:
            raise ValueError("keep must be at most beams")
        return self

    def without_blocking(self) -> Self:
        """Plain beam search that yields as many candidates, so that rankings compare fairly."""
        count = self.dictionaries * self.keep
        beams = max(count + self.distinct, 2)  # one more, for the copy that will be passed over
        plain = {"p": 0.0, "dictionaries": 1, "beams": beams, "keep": count, "margin": None}
        return self.model_copy(update=plain)


class PseudoLabel(Section):
    sources: Count
    pairs_per_source: Count = 1
    rank: Rank = "bert-ibleu"
    precision: Precision = "fp32"
    shard_size: Count = 128
    shortlist: Count | None = None
    min_score: Share = 0.0


class Judging(Section):
    split: Literal["dev", "test"] = "test"
    judge: Name | None = MEANING  # None leaves out meaning_kept
    judged: Annotated[int, Field(ge=0)] = 200
    resamples: Count = 1000


class Evaluate(Judging):
    # Keys of `decode` that take other values here. Changing them labels nothing again.
    decode: dict[str, Any] = {}
    top_p: Annotated[float, Field(gt=0, le=1)] = 0.95  # of the baseline that samples


class Scorers(Section):
    bertscore: Name | None = None  # None: the standard model for the language
    ner: Name = "dslim/bert-base-NER"
    entailment: Name = "cross-encoder/nli-deberta-v3-small"
    fluency: Name = "distilbert/distilgpt2"

    def refuse(self, judge: str | None) -> None:
        if judge == self.entailment:
            raise ValueError("scorers.entailment must differ from the judge, which never ranks")


class Launch(Section):
    processes: Count = 1
    options: list[str] = []


class Basics(Section):
    """What it takes to train a model and to score its output, whatever the method."""

    seed: Seed
    lang: Language
    evaluate: Judging
    scorers: Scorers
    launch: Launch

    @model_validator(mode="after")
    def _judge_never_ranks(self) -> Self:
        self.scorers.refuse(self.evaluate.judge)
        return self


class Study(Basics):
    backbone: Name
    prepare: Prepare
    corrupt: Corrupt
    adapt: Training
    decode: Decoding
    pseudo_label: PseudoLabel
    self_supervise: SelfSupervise
    tagged_finetune: TaggedFinetune
    evaluate: Evaluate

    def final_decoding(self) -> Decoding:
        """The settings with which the trained models are evaluated."""
        return Decoding.model_validate(self.decode.model_dump() | self.evaluate.decode)

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        try:
            self.final_decoding()
        except ValidationError as error:
            raise ValueError(explain(error, "evaluate", "decode")) from None
        if self.pseudo_label.sources * self.self_supervise.rounds > self.prepare.train:
            raise ValueError(
                "pseudo_label.sources must be at most prepare.train, over all self_supervise.rounds"
            )
        if self.pseudo_label.pairs_per_source > self.decode.dictionaries * self.decode.keep:
            raise ValueError(
                "pseudo_label.pairs_per_source must be at most decode.dictionaries × decode.keep"
            )
        if self.pseudo_label.rank == "faithful" and self.lang != "en":
            raise ValueError("pseudo_label.rank: faithful knows English alone; use bert-ibleu")
        return self
