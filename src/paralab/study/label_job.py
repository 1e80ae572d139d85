"""Pseudo-label sentences, shard by shard. Each process of a launch runs this module.

The shards are fixed by the sentences alone and each is saved whole, so neither a crash nor the
number of processes changes what is in one.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from paralab.decoding.candidates import decode
from paralab.files.storage import Row, read_rows, write_rows
from paralab.models.backbone import Backbone
from paralab.models.distributed import make_accelerator
from paralab.models.entities import EntityTagger
from paralab.models.precision import for_inference
from paralab.models.progress import progress
from paralab.scorers.ranking import Ranker
from paralab.settings import Decoding, PseudoLabel, Scorers
from paralab.study.launch import launch
from paralab.study.stage import Stage


class LabelJob(BaseModel):
    model: str
    lang: str
    seed: int
    sources: list[str]
    decoding: Decoding
    settings: PseudoLabel
    scorers: Scorers
    resume: Path = Path()

    def shards(self) -> dict[Path, list[int]]:
        """Each shard's file and the sources in it, which are of like length."""
        order = sorted(range(len(self.sources)), key=lambda i: len(self.sources[i]))
        starts = range(0, len(order), size := self.settings.shard_size)
        return {self.resume / f"shard-{at:08}.jsonl": order[at : at + size] for at in starts}

    def collect(self) -> list[Row]:
        """The finished shards' rows, in the order of the sources."""
        rows = (row for shard in self.shards() for row in read_rows(shard))
        return sorted(rows, key=lambda row: row["row"])


def work(job: LabelJob) -> None:
    accelerator, settings = make_accelerator(), job.settings
    own = list(job.shards().items())[accelerator.process_index :: accelerator.num_processes]
    backbone = Backbone.load(job.model, job.lang)
    for_inference(backbone.model, settings.precision)
    ranker = Ranker(settings.rank, job.scorers, job.lang, settings.precision)
    tagger = None if job.decoding.block_entities else EntityTagger(job.scorers.ner)
    total, done = (
        sum(len(rows) for _, rows in own),
        sum(len(rows) for file, rows in own if file.exists()),
    )
    with progress(total, "pseudo-labelling", "sentences", done, accelerator.is_main_process) as bar:
        for file, rows in own:
            if not file.exists():
                write_rows(file, _label(job, rows, backbone, ranker, tagger))
                bar.update(len(rows))
    accelerator.wait_for_everyone()  # the first machine collects as soon as its processes end
    accelerator.end_training()


def _label(
    job: LabelJob, rows: list[int], backbone: Backbone, ranker: Ranker, tagger: EntityTagger | None
) -> list[Row]:
    sources = [job.sources[row] for row in rows]
    entities = tagger(sources) if tagger else None
    candidates = decode(backbone, sources, job.decoding, job.seed, entities=entities)
    ranked = ranker(sources, candidates, job.settings.pairs_per_source, job.settings.shortlist)
    # Rounding hides the last digits, which vary with the number of threads.
    return [
        {"row": row, "source": best.source, "target": best.text, "score": round(best.score, 3)}
        for row, leaders in zip(rows, ranked, strict=True)
        for best in leaders
        if best.score > job.settings.min_score
    ]


def pseudo_label(stage: Stage, model: Path, sources: Sequence[str]) -> list[Row]:
    """Rows of (row, source, target, score), best first for each source."""
    params = stage.params
    job = LabelJob(
        model=str(model),
        lang=params.lang,
        seed=params.seed,
        sources=list(sources),
        decoding=params.decode,
        settings=params.pseudo_label,
        scorers=params.scorers,
    )

    def label(folder: Path) -> list[Row]:
        job.resume = folder
        launch(work, job, params.launch, folder)
        return job.collect()

    return stage.once("labels", job.model_dump(mode="json"), label)


if __name__ == "__main__":
    work(LabelJob.model_validate_json(Path(sys.argv[1]).read_bytes()))
