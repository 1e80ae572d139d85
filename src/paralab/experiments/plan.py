"""The `experiments` section of `params.yaml`, and what each experiment needs before it can run."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, Field, ValidationError, model_validator

from paralab.errors import InputError
from paralab.settings import Count, Name, Section, Share, Study, explain
from paralab.study.params import EXPERIMENTS, data_file, load_study, load_suite


def _distinct(values: list[Any]) -> list[Any]:
    if len(set(values)) < len(values):
        raise ValueError("a value is given twice")
    return values


Value = TypeVar("Value")
Several = Annotated[list[Value], Field(min_length=2), AfterValidator(_distinct)]
Size = Annotated[int, Field(ge=2)]
Changes = dict[str, Any]  # part of a study's section


class Trial(Section):
    system: Literal["ta_db", "ta_ss_db", "ta_ss_db_faithful"] = "ta_ss_db"
    like: Count = 1  # the earlier trial, counted from 1, that this one changes
    changes: Changes


class Search(Section):
    trials: Annotated[list[Trial], Field(min_length=1)]

    @model_validator(mode="after")
    def _trials_look_back(self) -> Self:
        for number, trial in enumerate(self.trials, 1):
            if trial.like >= max(number, 2):
                raise ValueError(f"trial {number} is like {trial.like}, which is no earlier trial")
        return self

    def changes(self) -> list[Changes]:
        """Each trial's changes, on top of those that it inherits."""
        found: list[Changes] = []
        for trial in self.trials:
            found.append(_merged(found[trial.like - 1] if found else {}, trial.changes))
        return found


class Seeds(Section):
    seeds: Several[Annotated[int, Field(ge=0)]]


class Blocking(Section):
    p: Several[Share]
    dictionaries: Several[Count]


class Sized(Section):
    sources: Size


class Candidates(Sized):
    counts: Several[Count]


class Untrained(Sized):
    backbone: Name


class Baselines(Section):
    changes: Changes
    wordnet: Name
    common_words: Count
    replacement: Share


class Ratings(Section):
    study: Name
    items: Count
    filled: Name | None = None


class Plan(Section):
    data: Name = "data"
    # The studies that the experiments vary or look into.
    small: Name
    main: Name
    other: Name
    search: Search
    seeds: Seeds
    blocking: Blocking
    grammar: Sized
    untrained: Untrained
    metric: Sized
    agreement: Sized
    ratings: Ratings
    baselines: Baselines
    candidates: Candidates
    peers: Sized

    def study_of(self, role: str) -> str:
        return self.ratings.study if role == "ratings" else getattr(self, role)

    def data_file(self, name: str) -> Path:
        return data_file(name, self.data, EXPERIMENTS)


@dataclass(frozen=True)
class Needs:
    studies: tuple[str, ...] = ("small",)  # by role; the first gives the seed and the scorers
    outputs: tuple[str, ...] = ()  # under results/, with {role} for a study's name
    files: tuple[str, ...] = ()  # in the data folder


def _finished(role: str) -> tuple[str, ...]:
    return tuple(f"{{{role}}}/work/{stage}" for stage in ("prepare", "self_supervise", "evaluate"))


_NOISE = (f"{EXPERIMENTS}/seeds",)
_HUMAN = ("human/head_to_head.csv", "human/twitter_para.csv")
NEEDS = {
    "search": Needs(),
    "seeds": Needs(),
    "corruption": Needs(outputs=_NOISE),
    "syntax": Needs(),
    "grammar": Needs(),
    "self_supervision": Needs(outputs=_NOISE),
    "blocking": Needs(),
    "metric": Needs(),
    "agreement": Needs(files=(*_HUMAN, "parabank_eval/ref.tsv", "parabank_eval/candidates.tsv")),
    "untrained": Needs(files=("german/multi30k.val.de.txt",)),
    "ratings": Needs(("ratings",), ("{ratings}/work/evaluate",)),
    "baselines": Needs(("main",)),
    "candidates": Needs(("main",), _finished("main")),
    "headline": Needs(
        ("main",),
        ("{main}/sentences.csv", f"{EXPERIMENTS}/baselines", f"{EXPERIMENTS}/candidates"),
    ),
    "failures": Needs(("main",), _finished("main")),
    "transfer": Needs(("main", "other"), _finished("main") + _finished("other")),
    "peers": Needs(
        ("main", "other"),
        _finished("main") + _finished("other"),
        ("peers/upsa.qqp.csv", "peers/aesop.paranmt-test.txt", "paranmt/test.source.txt"),
    ),
}


def load_plan(root: Path) -> Plan:
    """The section, checked together with every study that it names or derives."""
    plan = load_suite(EXPERIMENTS, Plan, root)
    roles = ("small", "main", "other", "ratings")
    studies = {role: load_study(plan.study_of(role), root) for role in roles}
    for number, changes in enumerate(plan.search.changes()):
        _check_changes(studies["small"], changes, f"search.trials.{number}", "dev")
    _check_changes(studies["main"], plan.baselines.changes, "baselines", "test")
    for role, study in studies.items():
        if study.lang != "en" or not study.evaluate.judged:
            raise InputError(
                f"params.yaml: the experiments judge meaning, so {plan.study_of(role)} needs "
                "lang: en and an evaluate.judged above 0"
            )
    if plan.candidates.sources > studies["main"].prepare.test:
        raise InputError(
            f"params.yaml: {EXPERIMENTS}.candidates.sources must be at most "
            f"{plan.main}.prepare.test"
        )
    return plan


def _check_changes(study: Study, changes: Changes, owner: str, split: str) -> None:
    place = f"{EXPERIMENTS}.{owner}.changes"
    kept = {"corpus", "path", "column", split}
    varied = vary(study, changes, place)
    if varied.prepare.model_dump(include=kept) != study.prepare.model_dump(include=kept):
        raise InputError(f"params.yaml: {place}: a paired test needs the same {split} sources")


def vary(study: Study, changes: Mapping[str, Any], place: str = "changes") -> Study:
    """`study` with some settings replaced: `vary(study, {"corrupt": {"deletion": 0.2}})`."""
    try:
        return Study.model_validate(_merged(study.model_dump(), changes))
    except ValidationError as error:
        raise InputError(f"params.yaml: {explain(error, place)}") from None


def _merged(settings: Changes, changes: Mapping[str, Any]) -> Changes:
    merged = dict(settings)
    for key, value in changes.items():
        nests = isinstance(value, dict) and isinstance(settings.get(key), dict)
        merged[key] = _merged(settings[key], value) if nests else value
    return merged
