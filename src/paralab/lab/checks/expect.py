"""Calling a student's function, and saying what is wrong with its answer."""

import math
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import wraps
from typing import Any

Answer = Callable[..., Any]


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this instead of a traceback through the check's own code."""
        return str(self).splitlines()


def check(function: Callable[..., None]) -> Callable[..., None]:
    @wraps(function)
    def checked(*arguments: Any) -> None:
        function(*arguments)
        print(f"✓ {function.__name__} passes")

    return checked


@dataclass
class Call:
    """One call of the student's function, with its result."""

    given: str
    result: Any

    def require(self, holds: object, expected: object, hint: str) -> None:
        if not holds:
            raise CheckFailed(
                f"Input:    {self.given}\nExpected: {expected}\n"
                f"Actual:   {_short(self.result)}\nHint:     {hint}"
            )

    def equals(self, expected: object, hint: str) -> None:
        self.require(_same(self.result, expected), repr(expected), hint)


def call(answer: Answer, *arguments: Any) -> Call:
    """The function gets copies of the arguments, so that it can't spoil a later case."""
    found = Call(f"{answer.__name__}({', '.join(map(_short, arguments))})", None)
    try:
        found.result = answer(*deepcopy(arguments))
    except NotImplementedError as error:
        found.result = error
        found.require(
            False, "an answer", "Write your code in place of the `raise`, and run its cell."
        )
    except Exception as error:  # whatever a student's code may raise
        found.result = error
        found.require(False, "no error", "Call it with this input in a new cell, to see where.")
    found.require(found.result is not None, "a value", "Is the `return` missing?")
    return found


def _same(actual: Any, expected: Any) -> bool:
    actual = actual.tolist() if hasattr(actual, "tolist") else actual
    if isinstance(expected, float):
        return isinstance(actual, int | float) and math.isclose(actual, expected, abs_tol=1e-3)
    if isinstance(expected, list | tuple):
        fits = isinstance(actual, list | tuple) and len(actual) == len(expected)
        return fits and all(map(_same, actual, expected))
    return bool(actual == expected)


def _short(value: object) -> str:
    text = " ".join(repr(value).split())
    text = f"<{type(value).__name__}>" if " at 0x" in text else text
    return text if len(text) <= 200 else f"{text[:200]}…"
