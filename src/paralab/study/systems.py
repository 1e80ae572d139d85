"""The rows of a study's results. One more entry in `SYSTEMS` is one more row everywhere."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from paralab import tagging
from paralab.corruption import corrupt
from paralab.scorers.tally import Scorecard
from paralab.seeding import generator
from paralab.settings import Rank

if TYPE_CHECKING:  # The report reads the names here, and has no need of torch.
    from paralab.study.exam import Exam

Candidates = list[list[str]]


def beam_search(exam: Exam, model: Path, params: Any) -> Candidates:
    return exam.candidates(model, params.final_decoding().without_blocking())


def blocking(exam: Exam, model: Path, params: Any) -> Candidates:
    return exam.candidates(model, params.final_decoding())


def blocking_around_names(exam: Exam, model: Path, params: Any) -> Candidates:
    return exam.candidates(model, params.final_decoding(), spans=exam.entities)


def nucleus_sampling(exam: Exam, model: Path, params: Any) -> Candidates:
    from paralab.decoding.sampling import Nucleus

    unblocked = params.final_decoding().model_copy(update={"p": 0.0})
    return exam.candidates(model, unblocked, search=Nucleus(params.evaluate.top_p, params.seed))


@dataclass(frozen=True)
class Answers:
    candidates: Candidates
    texts: list[str]
    card: Scorecard


@dataclass(frozen=True)
class System:
    words: str
    model: str  # the stage that trains it
    decoder: Callable[[Exam, Path, Any], Candidates]
    against: Sequence[str] = ()  # the systems that it gets a paired comparison with
    rank: Rank = "bert-ibleu"

    def sit(self, exam: Exam, model: Path) -> Answers:
        candidates = self.decoder(exam, model, exam.params)
        winners = exam.winners(candidates, self.rank)
        card = exam.score(texts := [winner["text"] for winner in winners])
        if self.decoder is blocking_around_names:
            tagged = map(tagging.insert, exam.sources, exam.entities)
            card.add_share("tags_kept", list(map(tagging.check, tagged, texts)))
            card.add_copies(exam.sources, texts)
        if self.rank == "faithful":
            card.add_flags([bool(winner["doubts"]) for winner in winners])
        return Answers(candidates, texts, card)


FINAL = "ta_ss_db"  # the paper's full method
SYSTEMS = {
    "ta": System("Adapted, beam search", "adapt", beam_search),
    "ta_db": System("Adapted, blocking", "adapt", blocking, ["ta"]),
    "ta_ss": System("Self-supervised, beam search", "self_supervise", beam_search, ["ta"]),
    "ta_ss_nucleus": System(
        "Self-supervised, nucleus sampling", "self_supervise", nucleus_sampling, ["ta_ss", FINAL]
    ),
    FINAL: System("Self-supervised, blocking", "self_supervise", blocking, ["ta_ss", "ta_db"]),
    "tagged": System("Tag-trained, blocking", "tagged_finetune", blocking_around_names),
    f"{FINAL}_faithful": System(
        "Self-supervised, blocking, faithful ranker",
        "self_supervise",
        blocking,
        [FINAL],
        "faithful",
    ),
}
CONTROLS = {
    "copy": "The source itself",
    "unrelated": "The next source",
    "shuffled": "The source, shuffled",
    "reference": "The corpus's paraphrase",
}


def controls(exam: Exam) -> dict[str, list[str]]:
    """Systems with no model, which show what a score is worth."""
    sources, seed = exam.sources, exam.params.seed
    found = {
        "copy": list(sources),
        "unrelated": [*sources[1:], sources[0]],
        "shuffled": [corrupt(text, generator(seed, "shuffled", text), 0.0) for text in sources],
    }
    return found | ({"reference": [own[0] for own in exam.references]} if exam.references else {})
