"""A notebook's view of one of paper A's experiments, and of the studies that it looks into."""

from pathlib import Path
from typing import Any

from paralab.files.storage import read_rows
from paralab.study.evaluation import Evaluation
from paralab.study.exam import Exam
from paralab.study.params import load_study
from paralab.study.splits import Splits
from paralab.study.variants import Variant


class Experiment(Evaluation):
    """A study is named by its role: small, main, other or ratings."""

    def __init__(self, name: str, scratch: bool) -> None:
        super().__init__(name, "experiments", scratch)
        self.varied = self.step.params[0]
        self.params = load_study(self.varied, self.root)

    def variant(self, **changes: Any) -> Variant:
        """The experiment's study with some settings changed, or with none."""
        return Variant(self, self.varied, changes)

    def work(self, role: str, stage: str) -> Path:
        return self.inputs[f"{self.plan.study_of(role)}/work/{stage}"]

    def exam_of(self, role: str) -> Exam:
        """The sources on which a study was evaluated."""
        params = load_study(self.plan.study_of(role), self.root)
        splits = Splits.read(self.work(role, "prepare"))
        return self.exam(getattr(splits, params.evaluate.split), params)

    def evaluated(self, role: str, file: str = "outputs") -> dict[str, list[object]]:
        """What each system of a study wrote: its `outputs` or its `candidates`."""
        rows = read_rows(self.work(role, "evaluate") / f"{file}.jsonl")
        return {name: [row[name] for row in rows] for name in rows[0]}

    def shuffled_and_not(self) -> dict[str, Path]:
        """Two of the models that `corruption` has trained."""
        folder = self.inputs["corruption"] / "models"
        return {variant: folder / variant for variant in ("delete_shuffle", "no_shuffle")}
