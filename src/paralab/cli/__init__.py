"""The `paralab` command: results on standard output, everything else on standard error."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from paralab.cli.arguments import parse_arguments
from paralab.errors import InputError

# A shell reports a process that a signal ended as 128 + the signal's number.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status. Only a bug gives a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    try:
        _run(argv)
        sys.stdout.flush()
    except SystemExit as stop:  # argparse has printed the help, the version or a usage error
        return int(stop.code or 0)
    except InputError as error:
        return _fail(f"error: {error}")
    except KeyboardInterrupt as stop:
        return _fail(_with_notes("interrupted", stop), _INTERRUPTED)
    except BrokenPipeError:
        return _fail("stopped: the output was closed by its reader", _PIPE_CLOSED)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _fail(_with_notes(f"error: {place}{error.strerror or error}", error))
    except MemoryError:
        return _fail("error: out of memory")
    return 0


def _run(argv: Sequence[str] | None) -> None:
    arguments = parse_arguments(argv)
    # Imported late, so that the help and usage errors cost next to nothing.
    from paralab.cli.messages import notes_on_standard_error

    with notes_on_standard_error():
        import_module(f"paralab.cli.{arguments.command}").run(arguments)


def _with_notes(message: str, error: BaseException) -> str:
    return "; ".join([message, *getattr(error, "__notes__", [])])


def _fail(message: str, status: int = 1) -> int:
    for stream, text in ((sys.stdout, ""), (sys.stderr, f"paralab: {' '.join(message.split())}\n")):
        try:
            stream.write(text)
            stream.flush()
        except OSError:
            # Python flushes again on its way out, and would complain at length.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return status
