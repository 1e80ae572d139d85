"""Other ways to enlarge a training set. Each gives a row's new rows."""

from random import Random

from paralab.files.storage import Row, read_rows
from paralab.study.fetch import public_files
from paralab.text.words import fingerprint

_PUBLISHED = ("Back-translation", "BART, diverse beams", "BART, diverse beams, words barred")


def edited(row: Row, rng: Random) -> Row:
    """One word outside the slots is dropped, doubled, or swapped with another such word."""
    words = row["text"].split()
    pairs = list(zip(words, row.get("tags", "O " * len(words)).split(), strict=True))
    free = [i for i, (_, tag) in enumerate(pairs) if tag == "O"]
    if len(free) > 1:
        (i, j), edit = rng.sample(free, 2), rng.choice(["drop", "double", "swap"])
        if edit == "swap":
            pairs[i], pairs[j] = pairs[j], pairs[i]
        else:
            pairs[i : i + 1] = [pairs[i]] * 2 * (edit == "double")
    text, tags = map(" ".join, zip(*pairs, strict=True))
    return row | {"text": text} | ({"tags": tags} if "tags" in row else {})


def published(folder: str) -> dict[str, dict[str, list[str]]]:
    """ProtAugment's paraphrases of HWU64, by system and by the source's fingerprint."""
    return {
        name: {fingerprint(row["src_text"]): row["tgt_texts"] for row in read_rows(file)}
        for name, file in zip(_PUBLISHED, public_files("protaugment_all", folder), strict=True)
    }
