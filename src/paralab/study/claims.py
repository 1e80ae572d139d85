"""The verdict that an estimate and its interval give on a claim."""

from typing import Literal

from paralab.files.storage import Row
from paralab.scorers.resampling import Estimate
from paralab.scorers.resampling import Resampler as Resampler  # released labs import it from here

HOLDS, FAILS, OPEN = "holds", "does not hold", "cannot tell at this size"
SIMILAR = 2.0  # points within which two scores count as alike; paper A calls 1.2 "similar"
Expected = Literal["above", "below", "similar"]


def verdict(found: Estimate, expected: Expected, mark: float = 0.0, noise: float = 0.0) -> str:
    """Whether the whole interval lies on the expected side of `mark`, or on the other.

    An interval knows nothing of the luck of training. `noise` is how far that alone can move the
    value, and a value that is no further from the mark decides nothing.
    """
    value, low, high = (found["value"] - mark, found["low"] - mark, found["high"] - mark)
    if expected == "similar":
        if low >= -SIMILAR and high <= SIMILAR and abs(value) + noise <= SIMILAR:
            return HOLDS
        return FAILS if (low > SIMILAR or high < -SIMILAR) and abs(value) > noise else OPEN
    if low <= 0 <= high or abs(value) <= noise:
        return OPEN
    return HOLDS if (low > 0) == (expected == "above") else FAILS


def claim(
    text: str,
    measure: str,
    found: Estimate | None,
    expected: Expected = "above",
    mark: float = 0.0,
    paper: float | None = None,
    noise: float = 0.0,
) -> Row:
    """A row of an experiment's last table."""
    test = f"within {SIMILAR:g} of {mark:g}" if expected == "similar" else f"{expected} {mark:g}"
    return {
        "Claim": text,
        "Test": f"{measure} {test}",
        "Paper": None if paper is None else round(paper, 2),
        "Ours": found,
        "Seeds' range": noise or None,
        "Verdict": verdict(found, expected, mark, noise) if found else "not measured",
    }
