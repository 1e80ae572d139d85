"""Lab 4."""

import torch

from paralab.lab.checks.expect import Answer, call, check


@check
def insert_tags(answer: Answer) -> None:
    call(answer, "a cheap hotel", [(2, 7)]).equals(
        "a <tag>cheap</tag> hotel", "A span is text[start:end]. Add no spaces."
    )
    call(answer, "a cheap hotel", [(0, 1), (8, 13)]).equals(
        "<tag>a</tag> cheap <tag>hotel</tag>", "Each tag moves all that follows it."
    )
    call(answer, "a hotel", []).equals("a hotel", "With no span, nothing changes.")


@check
def shared_words(answer: Answer) -> None:
    call(answer, "A cheap hotel in Rome", ["Rome: a hotel", "a hotel in rome", "cheap"]).equals(
        ["hotel", "rome"], "A word needs two references, and must be no function word."
    )
    call(answer, "cat dog", ["cat cat cat", "dog catalogue", "a dog"]).equals(
        ["dog"], "Count the references that have the whole word, not its occurrences."
    )


@check
def tags_kept(answer: Answer) -> None:
    call(answer, [["New York"], []], ["to New York", "x"]).equals(100.0, "Give it in per cent.")
    call(answer, [["a", "b", "c"], ["d"]], ["a", "d"]).equals(
        50.0, "It is a share of all spans, and not a mean over sentences."
    )
    call(answer, [["cat", "Rome"]], ["the catalogue of rome"]).equals(
        0.0, "A span must stand as whole words, in the same case: use `find_phrase`."
    )


@check
def diversity_loss(answer: Answer) -> None:
    log_q = torch.tensor([[0.5, 0.25, 0.25], [0.1, 0.8, 0.1]]).log()
    target, same, swapped = torch.tensor([0, 1]), torch.tensor([0, 2]), torch.tensor([1, 0])
    call(answer, log_q, target, same, 0.0, 0.0).equals(0.4581, "Here it is the mean NLL.")
    call(answer, log_q, target, same, 0.1, 0.0).equals(
        0.5506, "Smoothing takes the mean of −log q over the vocabulary, and scales the NLL down."
    )
    call(answer, log_q, target, same, 0.1, 0.3).equals(0.4466, "The last term is subtracted.")
    call(answer, log_q, target, swapped, 0.1, 0.3).equals(0.5506, "Compare position by position.")
