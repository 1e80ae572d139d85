"""Lab 1."""

from itertools import count
from random import Random

from paralab.lab.checks.expect import Answer, call, check

WORDS = ["how", "can", "i", "find", "a", "cheap", "hotel"]


@check
def delete_words(answer: Answer) -> None:
    call(answer, WORDS, 0.0, Random(0)).equals(WORDS, "At a rate of 0, every word stays.")
    many = [f"w{i:03}" for i in range(1000)]
    found = call(answer, many, 0.2, Random(0))
    found.require(750 < len(found.result) < 850, "about 800 words", "Decide for each word alone.")
    found.require(list(found.result) == sorted(found.result), "the old order", "Don't shuffle yet.")
    again = call(answer, many, 0.2, Random(0))
    again.require(again.result == found.result, "one result for one seed", "Draw from `rng`.")
    found = call(answer, WORDS, 1.0, Random(0))
    one_word = found.result in [[word] for word in WORDS]
    found.require(one_word, "a list of one of the words", "If no word is left, keep one.")


@check
def shuffle_words(answer: Answer) -> None:
    sentence, seen = "How can I find a cheap hotel?", set()
    for seed in range(8):
        found = call(answer, sentence, Random(seed))
        text = found.result if isinstance(found.result, str) else ""
        found.require(text, "a string", "Join the words again.")
        found.require(text.endswith("?"), "'?' at the end", "Take the mark off before you shuffle.")
        same = sorted(text[:-1].split(" ")) == sorted(sentence[:-1].split())
        found.require(same, "the same words", "Move whole words, and put no space before the mark.")
        call(answer, sentence, Random(seed)).equals(
            text, "Draw from `rng`, so that a seed repeats."
        )
        seen.add(text)
    found.require(len(seen) > 4, "another order for another seed", "`rng.shuffle` works in place.")
    found = call(answer, "go home", Random(1))
    found.require(
        found.result in ("go home", "home go"), "two whole words", "There may be no mark."
    )


@check
def training_pairs(answer: Answer) -> None:
    numbers = count(1)

    def noise(sentence: str) -> str:
        return f"{sentence}{next(numbers)}"

    found = call(answer, ["a", "b"], 2, noise)
    expected = [[("a1", "a"), ("b2", "b")], [("a3", "a"), ("b4", "b")]]
    found.equals(expected, "The noisy side is the input, and each epoch calls `noise` afresh.")


@check
def words_recovered(answer: Answer) -> None:
    call(answer, "a b c d", "d c x").equals(0.5, "Divide by the clean sentence's length.")
    call(answer, "the cat and the dog", "the dog").equals(0.4, "A repeated word counts twice.")
    call(answer, "The end.", "the the end").equals(1.0, "`words` folds case and drops marks.")
