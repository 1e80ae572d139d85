"""Notes on standard error that do not tear the progress bar."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tqdm.write(f"paralab: {record.getMessage()}", file=sys.stderr)


def note(message: str) -> None:
    logging.getLogger("paralab").warning("%s", message)


@contextmanager
def notes_on_standard_error() -> Iterator[None]:
    """Show the library's warnings, once each, even if a dependency sets up the root logger."""
    logger, handler = logging.getLogger("paralab"), _Notes(logging.WARNING)
    propagate, logger.propagate = logger.propagate, False
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.propagate = propagate
