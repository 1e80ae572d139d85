"""A notebook's view of its experiment: its settings, its tools, and where its result goes."""

import os
import time
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from paralab.errors import InputError
from paralab.experiments.cache import Cache
from paralab.experiments.chain import Chain
from paralab.experiments.claims import Resampler
from paralab.experiments.exam import Exam
from paralab.experiments.pipeline import data_checksums
from paralab.experiments.plan import NEEDS, load_plan, vary
from paralab.models.loading import revision
from paralab.scorecard import Scorecard
from paralab.settings import Study
from paralab.storage import Row, read_record, read_rows, write_record, write_rows
from paralab.study.params import EXPERIMENTS, load_study, project_root
from paralab.study.report import per_sentence
from paralab.study.stage import LIBRARIES, describe_commit

MAIN = ("bert_ibleu", "meaning_kept", "self_bleu")


class Experiment:
    """With `scratch`, it writes to `scratch/experiments/` and leaves the results alone."""

    def __init__(self, name: str, scratch: bool) -> None:
        root = project_root()
        os.chdir(root)  # Paths in params.yaml start here, wherever Jupyter did.
        self.name, self.plan = name, load_plan(root)
        names = {role: self.plan.study_of(role) for role in NEEDS[name].studies}
        self.studies = {role: load_study(study, root) for role, study in names.items()}
        self.params = next(iter(self.studies.values()))
        for output in NEEDS[name].outputs:
            if not (path := Path("results", output.format(**names))).exists():
                raise InputError(f"{name} needs {path}: run `make experiment NAME={name}` first")
        self.out = Path("scratch" if scratch else "results", EXPERIMENTS, name)
        self.out.mkdir(parents=True, exist_ok=True)
        self.cache = Cache(Path(".resume", EXPERIMENTS))
        self.stats = Resampler(self.params.seed, self.params.evaluate.resamples)
        self._started, self._commit = time.monotonic(), describe_commit()
        self._checksums = data_checksums(name, self.plan, root)
        self._exams: list[Exam] = []
        self._backbones = {study.backbone for study in self.studies.values()}

    def chain(self, **changes: object) -> Chain:
        """The experiment's study with some settings changed, ready to be trained."""
        chain = Chain(vary(self.params, changes), self.cache)
        self._backbones.add(chain.params.backbone)
        return chain

    def exam(self, clusters: Sequence[Sequence[str]], params: Study | None = None) -> Exam:
        self._exams.append(Exam(params or self.params, clusters, self.cache))
        return self._exams[-1]

    def work(self, role: str, stage: str) -> Path:
        """The output of a stage of one of the pipeline's studies."""
        return Path("results", self.plan.study_of(role), "work", stage)

    def exam_of(self, role: str) -> Exam:
        """The sources on which the pipeline evaluated a study."""
        params = self.studies[role]
        rows = read_rows(self.work(role, "prepare") / f"{params.evaluate.split}.jsonl")
        return self.exam([(row["source"], *row["references"]) for row in rows], params)

    def evaluated(self, role: str, file: str = "outputs") -> dict[str, list[object]]:
        """What each system of a study wrote: its `outputs` or its `candidates`."""
        rows = read_rows(self.work(role, "evaluate") / f"{file}.jsonl")
        return {name: [row[name] for row in rows] for name in rows[0]}

    def keep(self, exam: Exam, outputs: Mapping[str, Sequence[str]]) -> None:
        """Put the sentences in `work/`, to be read and not committed."""
        rows = (
            {"source": source, **{name: texts[i] for name, texts in outputs.items()}}
            for i, source in enumerate(exam.sources)
        )
        file = f"{self.name}-{self._exams.index(exam)}.jsonl"
        write_rows(self.out.parent / "work" / file, rows)

    def score(self, exam: Exam, outputs: Mapping[str, Sequence[str]]) -> dict[str, Scorecard]:
        self.keep(exam, outputs)
        return {name: exam.score(texts) for name, texts in outputs.items()}

    def table(self, cards: Mapping[str, Scorecard], metrics: Sequence[str] = MAIN) -> list[Row]:
        return [{"System": name, **self.stats.levels(c, metrics)} for name, c in cards.items()]

    def finish(
        self,
        tables: Mapping[str, Sequence[Row]],
        size: str,
        figure: Figure | None = None,
        cards: Mapping[str, Scorecard] | None = None,
    ) -> None:
        """Write the tables with all that they came from, and any figure and per-sentence scores."""
        if figure:
            figure.savefig(self.out / "figure.png", dpi=110)
        if cards:
            per_sentence(cards).to_csv(self.out / "sentences.csv", index=False, lineterminator="\n")
        own = self.plan.model_dump(include={self.name}, exclude={"ratings": {"filled"}})
        models = self._backbones | {*self.params.scorers.model_dump().values()}
        models |= {self.params.evaluate.judge, *(exam.bertscore.name for exam in self._exams)}
        record = {
            "size": size,
            "commit": self._commit,
            "seed": self.params.seed,
            "seconds": round(time.monotonic() - self._started),
            "tables": tables,
            "signatures": sorted({exam.signature for exam in self._exams}),
            "settings": own | {role: study.model_dump() for role, study in self.studies.items()},
            "checksums": self._checksums,
            "revisions": {name: revision(name) for name in sorted(filter(None, models))},
            "libraries": {library: version(library) for library in LIBRARIES},
        }
        write_record(self.out / "result.json", record)


def earlier_table(experiment: str, table: str) -> list[Row]:
    return read_record(Path("results", EXPERIMENTS, experiment, "result.json"))["tables"][table]


def training_noise(system: str) -> dict[str, float]:
    """For each metric, the distance between the best seed and the worst."""
    [row] = [row for row in earlier_table("seeds", "ranges") if row["System"] == system]
    return {metric: row[metric] for metric in MAIN}


def stored_cards(file: Path) -> dict[str, Scorecard]:
    """The main metrics of each system in a `sentences.csv`."""
    cards = {}
    for name, rows in pd.read_csv(file).groupby("system", sort=False):
        cards[name] = Scorecard(len(rows))
        for metric in filter(rows.__contains__, MAIN):
            cards[name].add_mean(metric, list(rows[metric].dropna() / 100))
    return cards
