"""Random generators that depend on what they are for, and not on what ran before."""

import random


def generator(seed: int, *labels: object) -> random.Random:
    """A generator of its own for `labels` (a sentence, an epoch, ...) under the run's seed."""
    return random.Random(ascii((seed, *labels)))
