"""The `experiments` section of `params.yaml`, and each experiment's stage."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from paralab.errors import InputError
from paralab.settings import Count, Name, Section, Seed, Several, Share, Size, Study
from paralab.study.params import load_section, load_study, merged, vary
from paralab.study.steps import NOTEBOOKS, Step, suite_step

Changes = dict[str, Any]  # part of a study's section
_CHAIN = "prepare corrupt adapt pseudo_label self_supervise"
_NOISE = "experiments/seeds/result.json"


class Trial(Section):
    system: Name | None = None  # one of `systems.SYSTEMS`; None is the full method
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
            found.append(merged(found[trial.like - 1] if found else {}, trial.changes))
        return found


class Seeds(Section):
    seeds: Several[Seed]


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
    wordnet: Name | None = None
    common_words: Count
    replacement: Share


class Rival(Section):
    changes: Changes  # to the main study


class DecoderOnly(Rival):
    sources: Size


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
    paper_recipe: Rival = Rival(changes={})
    filtered: Rival = Rival(changes={"pseudo_label": {"rank": "faithful"}})
    decoder_only: DecoderOnly = DecoderOnly(
        changes={"backbone": "HuggingFaceTB/SmolLM2-135M-Instruct"}, sources=100
    )

    def study_of(self, role: str) -> str:
        return self.ratings.study if role == "ratings" else getattr(self, role)


def load_plan(root: Path) -> Plan:
    """The section, checked together with every study that it names or derives."""
    plan = load_section("experiments", Plan, root)
    roles = ("small", "main", "other", "ratings")
    studies = {role: load_study(plan.study_of(role), root) for role in roles}
    tried = [
        vary(studies["small"], changes, f"experiments.search.trials.{number}.changes")
        for number, changes in enumerate(plan.search.changes())
    ]
    for number, (trial, study) in enumerate(zip(plan.search.trials, tried, strict=True)):
        before = tried[trial.like - 1] if number else studies["small"]
        if study.prepare.corpus == before.prepare.corpus:  # else it starts a ladder of its own
            _check_sources(before, study, f"search.trials.{number}", "dev")
    for name in ("baselines", "paper_recipe", "filtered", "decoder_only"):
        study = vary(studies["main"], getattr(plan, name).changes, f"experiments.{name}.changes")
        _check_sources(studies["main"], study, name, "test")
    for role, study in studies.items():
        if study.lang != "en" or not study.evaluate.judged:
            raise InputError(
                f"params.yaml: the experiments judge meaning, so {plan.study_of(role)} needs "
                "lang: en and an evaluate.judged above 0"
            )
    if plan.candidates.sources > studies["main"].prepare.test:
        raise InputError(
            f"params.yaml: experiments.candidates.sources must be at most {plan.main}.prepare.test"
        )
    return plan


def _check_sources(study: Study, varied: Study, owner: str, split: str) -> None:
    kept = {"corpus", "path", "column", "skip", split}
    if varied.prepare.model_dump(include=kept) != study.prepare.model_dump(include=kept):
        place = f"experiments.{owner}.changes"
        raise InputError(f"params.yaml: {place}: a paired test needs the same {split} sources")


def data_folder(corpus: str, root: Path) -> str:
    plan = load_plan(root)
    return (corpus == "wordnet" and plan.baselines.wordnet) or plan.data


def steps(root: Path) -> dict[str, Step]:
    plan = load_plan(root)
    return _of_the_small_study(plan) | _of_the_class(plan, root) | _of_the_main_studies(plan)


def _step(name: str, studies: list[str], *reads: str, **declared: Any) -> tuple[str, Step]:
    """The first of the studies gives the seed and the scorers."""
    own = [f"experiments.{name}"] * (name in Plan.model_fields)
    declared = {
        "params": [*dict.fromkeys(studies), *own],
        "reads": list(dict.fromkeys(reads)),
    } | declared
    return name, suite_step("experiments", name, **declared)


def _work(study: str, stages: str) -> list[str]:
    return [f"{study}/work/{stage}" for stage in stages.split()]


def _varying(study: str, *corpora: str) -> dict[str, Any]:
    """What a stage declares if it trains a study again, with other settings."""
    data = [f"{study}/corpus", *(f"experiments/{corpus}" for corpus in corpora)]
    return {"runs": list(NOTEBOOKS.values())[:5], "data": data}


def _of_the_small_study(plan: Plan) -> dict[str, Step]:
    small, dots = [plan.small], ("dots", "scores")
    tested = _work(plan.small, "prepare self_supervise")
    chain = _work(plan.small, _CHAIN)
    varies, unshuffled = _varying(plan.small), ["experiments/work/corruption", _NOISE]
    corpora = {own.get("prepare", {}).get("corpus") for own in plan.search.changes()}
    searched = _varying(plan.small, *sorted(corpora & {"qqp", "paranmt"}))
    moved = {
        "pairs_swapped": "word pairs swapped, %",
        "outputs_reordered": "outputs with any swap, %",
        "candidates_reordered": "candidates with any swap, %",
    }
    mended = {"error_gone": "wrong word gone, %", "error_mended": "right word in its place, %"}
    forms = {"bert_ibleu_raw": "raw BERT-iBLEU", "bert_ibleu": "rescaled BERT-iBLEU"}
    judged = ["experiments/human", "experiments/multipit", "experiments/parabank"]
    models = ["sentences.csv", "models"]
    return dict(
        [
            _step("search", small, params=[*small, "experiments.search.trials"], **searched),
            _step("seeds", small, *chain, **varies, figure=dots),
            _step("corruption", small, *chain, _NOISE, **varies, keeps=models, figure=dots),
            _step("syntax", small, tested[0], *unshuffled, figure=(*dots, moved)),
            _step("grammar", small, tested[0], *unshuffled, figure=(*dots, mended)),
            _step("self_supervision", small, *chain, _NOISE, **varies, figure=dots),
            _step("blocking", small, *tested, figure=("trade_off", "p", "p")),
            _step("metric", small, **varies, figure=(*dots, forms)),
            _step("agreement", small, data=judged, figure=(*dots, "agreement, %")),
            _step(
                "untrained", small, *tested, data=["experiments/german"], figure=("dots", "english")
            ),
        ]
    )


def _of_the_class(plan: Plan, root: Path) -> dict[str, Step]:
    """Sheets hold sentences, and only the starter's may be committed."""
    study, filled = plan.ratings.study, plan.ratings.filled
    public = load_study(study, root).prepare.corpus == "starter"
    declared = {
        "params": [study, "experiments.ratings.study", "experiments.ratings.items"],
        "files": [filled] if filled else [],
        "also": "ratings/head_to_head.csv ratings/likert.csv" if public else "",
    }
    return dict([_step("ratings", [study], *_work(study, "evaluate"), **declared)])


def _of_the_main_studies(plan: Plan) -> dict[str, Step]:
    main, both, dots = [plan.main], [plan.main, plan.other], ("dots", "scores")
    done, other = (_work(study, "prepare self_supervise evaluate") for study in both)
    scored = ("baselines", "candidates", "paper_recipe", "filtered", "decoder_only")
    rows = [f"{plan.main}/sentences.csv", *(f"experiments/{own}/sentences.csv" for own in scored)]
    prepares = {"runs": [NOTEBOOKS["prepare"]], "data": [f"{plan.main}/corpus"]}
    rivals = prepares | {"data": [f"{plan.main}/corpus", "experiments/wordnet"]}

    def retrained(name: str, **declared: Any) -> tuple[str, Step]:
        return _step(name, main, also=f"{name}/sentences.csv", **_varying(*main), **declared)

    def variant(name: str) -> tuple[str, Step]:
        return retrained(name, notebook="experiments/variant", arguments={"name": name})

    curve = ("curve", "curve", "Candidates", "candidates")
    failing = ("dots", "rates", {"any": "outputs with any failure, %"})
    peers = ["experiments/peers", "experiments/paranmt"]
    return dict(
        [
            _step("baselines", main, _NOISE, **rivals, also="baselines/sentences.csv", figure=dots),
            _step("candidates", main, *done, also="candidates/sentences.csv", figure=curve),
            variant("paper_recipe"),
            variant("filtered"),
            retrained("decoder_only", figure=("frontier", "scores")),
            _step("headline", main, *rows, _NOISE, figure=("frontier", "scores decoder_only")),
            _step("first_questions", main, *done, **prepares),
            _step("failures", main, *done, figure=failing),
            _step("transfer", both, *done, *other, _NOISE, figure=("dots", "shift")),
            _step("peers", both, *done, *other, data=peers, figure=("dots", "qqp")),
        ]
    )
