"""Do tagged QQP test questions get a paraphrase with every span? Writes results/spans.json."""

import time
from pathlib import Path
from statistics import fmean

from setting import WORK, describe, held_out_sources

from paralab import Paraphraser, score, tagging
from paralab.models.entities import EntityTagger
from paralab.paraphraser import DEFAULT_MODEL
from paralab.settings import Scorers
from paralab.storage import Row, write_record

QUESTIONS = 100  # the first test questions that have a named entity


def measure(model: str, tagged: list[str]) -> Row:
    paraphraser = Paraphraser(model)
    paraphraser.load()
    start = time.perf_counter()
    results = paraphraser(tagged)
    seconds = time.perf_counter() - start
    answered = [result for result in results if result["paraphrases"]]
    scores = score(
        [result["source"] for result in answered],
        [result["paraphrases"][0]["text"] for result in answered],
        meaning=True,
    )
    return {
        "answered": round(100 * len(answered) / len(tagged), 1),
        "with_a_note": round(100 * fmean(bool(result["note"]) for result in results), 1),
        **{name: scores[name] for name in ("tags_kept", "bert_ibleu", "meaning_kept")},
        "seconds_each": round(seconds / len(tagged), 2),
    }


def main() -> None:
    sources = held_out_sources("test", 300)
    found = zip(sources, EntityTagger(Scorers().ner)(sources), strict=True)
    tagged = [tagging.insert(source, spans) for source, spans in found if spans][:QUESTIONS]
    models = {
        "qqp_tagged": str(WORK / "tagged_finetune" / "model"),
        "untrained_bart": DEFAULT_MODEL,
    }
    result = describe() | {
        "n": len(tagged),
        "spans": sum(t.count(tagging.OPEN) for t in tagged),
        "seed": 0,
    }
    write_record(
        Path("results/spans.json"),
        result | {name: measure(models[name], tagged) for name in models},
    )


if __name__ == "__main__":
    main()
