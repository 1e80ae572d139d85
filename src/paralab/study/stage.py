"""A notebook's view of its stage: its settings, its inputs, where it may write, and its record."""

import json
import os
import platform
import shutil
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from paralab.errors import InputError
from paralab.files.storage import Row, digest, read_record, read_rows, write_record
from paralab.models.hub import LOADED
from paralab.settings import Study
from paralab.study.fingerprint import contents, fingerprint
from paralab.study.params import project_root
from paralab.study.steps import maker_of, settings_of, step_of, values_of

RECORD = "stage.json"
LIBRARIES = ("torch", "transformers", "tokenizers", "sacrebleu", "bert-score")


def origin() -> Row:
    """The commit, with "+changes" if the code differs from it, and the versions in use."""
    commands = ["rev-parse", "HEAD"], ["status", "--porcelain", "src", "notebooks", "benchmarks"]
    try:
        head, changes = (
            subprocess.check_output(["git", *command], text=True, stderr=subprocess.DEVNULL)
            for command in commands
        )
        commit = head.strip() + ("+changes" if changes else "")
    except (OSError, subprocess.CalledProcessError):
        commit = None
    libraries = {library: version(library) for library in LIBRARIES}
    return {"commit": commit, "python": platform.python_version(), "libraries": libraries}


def log_of(folder: Path) -> Path:
    """What differs from run to run lies outside a stage's folder.

    A stage that runs again and writes the same bytes then sets off none of those after it.
    """
    return folder.parent / "logs" / f"{folder.name}.json"


def record_of(folder: Path) -> Row:
    log = log_of(folder)
    return read_record(folder / RECORD) | (read_record(log) if log.is_file() else {})


@dataclass(frozen=True)
class Errand:
    """In place of a study's name, for a stage that another runs with settings of its own."""

    study: str
    params: Study
    inputs: dict[str, Path]
    folder: Path


class Stage:
    """With `scratch`, a stage writes to `scratch/<study>/` and leaves the results alone."""

    def __init__(self, name: str, study: str | Errand, scratch: bool) -> None:
        self.name, self.root, self.scratch = name, project_root(), scratch
        os.chdir(self.root)  # Paths in params.yaml start here, wherever Jupyter did.
        self.study = study.study if isinstance(study, Errand) else study
        self.step = step_of(self.study, name, self.root)
        self.params: Any
        if isinstance(study, Errand):
            self.params, self.inputs, self.results = study.params, study.inputs, study.folder
            self._resume = study.folder / "resume"
        else:
            self.params = settings_of(study, self.root)
            self.results = Path("scratch" if scratch else "results", study)
            self.inputs = {self._short(path): self.find(path) for path in self.step.reads}
            # Outside the outputs, which DVC deletes before it runs a stage.
            unfinished = self.results / "resume" if scratch else ".resume" / self.results
            self._resume = unfinished / name
        self.out = self.results / "work" / name
        self.facts: Row = {}  # for the record
        self._started, self._origin = time.monotonic(), origin()
        self._resumed: dict[Path, float] = {}  # the seconds that a killed run has spent for us
        self._settings = values_of(self.step, self.root, **{self.study: self.params})
        self._fingerprint = fingerprint(self.study, name, self.root)
        self._checksums: dict[str, str] = {}
        for fetched in filter(Path.is_file, (Path(f".code/{key}.json") for key in self.step.data)):
            self._checksums |= json.loads(fetched.read_bytes())

    def _short(self, path: str) -> str:
        section, stage = maker_of(path)
        return stage if path == f"{self.study}/work/{stage}" else path

    def find(self, path: str) -> Path:
        """An earlier stage's output: from a run by hand if this is one, else from the pipeline."""
        for found in (self.results.parent / path, Path("results", path)):
            if found.is_file() or ((found / RECORD).is_file() and read_record(found / RECORD)):
                return found
        section, stage = maker_of(path)
        raise InputError(
            f"{self.name} needs the output of {stage}: run its notebook to the end first, "
            f"or `make repro STUDY={section} NAME={stage}`"
        )

    def read(self, stage: str, file: str) -> list[Row]:
        return read_rows(self.inputs[stage] / file)

    def once(self, kind: str, inputs: object, make: Callable[[Path], Any]) -> Any:
        """The JSON-like value of `make`, which may keep files in the folder that it is given.

        It is kept until the stage ends, so that a killed run goes on where it stopped.
        """
        folder = self._unfinished / kind / digest(inputs)
        if not (done := folder / "done.json").is_file():
            folder.mkdir(parents=True, exist_ok=True)
            started, self._resumed[done] = self._seconds(), 0.0
            write_record(done, {"value": make(folder), "seconds": self._seconds() - started})
        record = read_record(done)
        self._resumed.setdefault(done, record["seconds"])
        return record["value"]

    def _seconds(self) -> float:
        return time.monotonic() - self._started + sum(self._resumed.values())

    def folder(self, kind: str, inputs: object, fill: Callable[[Path], object]) -> Path:
        """As `once`, for the files alone."""
        self.once(kind, inputs, lambda folder: bool(fill(folder)))
        return self._unfinished / kind / digest(inputs)

    @cached_property
    def _unfinished(self) -> Path:
        """A rerun finds it only if nothing that the result rests on has changed."""
        free = (".launch", ".trials")  # each trial of a search is saved under its own settings
        settings = {k: v for k, v in self._settings.items() if not k.endswith(free)}
        code = [self._fingerprint[part] for part in ("code", "models")]
        inputs = list(map(contents, self.inputs.values()))
        libraries = self._origin["libraries"]
        return self._resume / digest(code, settings, inputs, self._checksums, libraries)

    def finish(self, **facts: Any) -> Row:
        """Record how the output was made, and drop what was kept for resuming."""
        settings = {k.removeprefix(f"{self.study}."): v for k, v in self._settings.items()}
        write_record(self.out / RECORD, {"settings": settings, **self.facts, **facts})
        log = self._origin | {
            "seconds": round(self._seconds()),
            "threads": os.environ.get("OMP_NUM_THREADS") or str(os.cpu_count()),
            "fingerprint": digest(self._fingerprint),
            "revisions": dict(sorted(LOADED.items())),
            "checksums": self._checksums,
        }
        write_record(log_of(self.out), log)
        if not self.scratch:  # by hand, later cells may still use the models that are in there
            shutil.rmtree(self._resume, ignore_errors=True)
        return record_of(self.out)

    def conclude(self, tables: Mapping[str, Sequence[Row]], size: str, **facts: Any) -> None:
        """Finish a suite's stage, and write its tables with all that they came from."""
        result = {"size": size, "seed": self.params.seed, "tables": tables, **facts}
        write_record(self.results.parent / self.step.writes[0], result | self.finish())
