"""Where rows go: straight to a stream, or through a side file that survives an interruption.

A side file is JSON Lines: `{"paralab_partial": 1, "run": fingerprint}`, then one string for each
finished input, holding its output. Its name holds the fingerprint too, so that a run with other
input or settings has its own side file and cannot spoil this one. A lock on the output keeps such
a run from replacing it while this one lasts.
"""

import json
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO, Protocol, TextIO, TypeVar

from filelock import FileLock, Timeout

from paralab.cli.messages import note
from paralab.errors import InputError

SIDE_FILE_VERSION = 1
Finish = Callable[[Path, Iterator[str]], None]  # writes the output from the side file's rows
_File = TypeVar("_File", TextIO, BinaryIO)


class Output(Protocol):
    done: int  # how many inputs have their rows written

    def write(self, rows: Sequence[str]) -> None: ...


class _Stream:
    def __init__(self, stream: TextIO, header: str, name: str) -> None:
        self.done = 0
        self._stream, self._header, self._name = stream, header, name

    def write(self, rows: Sequence[str]) -> None:
        # The header waits for the first rows, so that a failure before them prints nothing.
        with _naming(self._name):
            self._stream.write(("" if self.done else self._header) + "".join(rows))
            self._stream.flush()
        self.done += len(rows)


class _SideFile:
    def __init__(self, file: BinaryIO, fingerprint: str) -> None:
        self.done = 0
        self._file = file
        first = _line({"paralab_partial": SIDE_FILE_VERSION, "run": fingerprint})
        file.seek(0)
        found = file.readline(len(first))
        if not first.startswith(found):
            raise InputError(f"{file.name}: not a side file that this version reads; move it away")
        end = len(first)
        if found == first:
            for _ in self.rows():
                self.done, end = self.done + 1, file.tell()
        else:
            file.write(first[len(found) :])
            file.flush()
        file.truncate(end)  # a kill may have left half a line

    def rows(self) -> Iterator[str]:
        self._file.seek(0)
        self._file.readline()
        while (line := self._file.readline()).endswith(b"\n"):
            try:
                yield json.loads(line)
            except ValueError:
                return

    def write(self, rows: Sequence[str]) -> None:
        with _naming(self._file.name):
            self._file.write(b"".join(map(_line, rows)))
            self._file.flush()
            self.done += len(rows)
            os.fsync(self._file.fileno())


def file_status(file: Path | IO[Any]) -> os.stat_result | None:
    """The status of a regular file; None for a pipe, a terminal or a file that is not there."""
    try:
        status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except (OSError, ValueError, AttributeError):
        return None
    return status if stat.S_ISREG(status.st_mode) else None


@contextmanager
def open_output(path: Path | None, header: str, fingerprint: str) -> Iterator[Output]:
    """The output for a run whose rows are lines of text."""

    def finish(draft: Path, rows: Iterator[str]) -> None:
        with _text_file(draft) as file:
            file.write(header)
            file.writelines(rows)

    if path is None:
        yield _Stream(sys.stdout, header, "standard output")
    elif path.exists() and not (path.is_file() or path.is_dir()):  # a device, or a named pipe
        with _closing(_text_file(path)) as stream:
            yield _Stream(stream, header, str(path))
    else:
        with open_file(path, fingerprint, finish) as output:
            yield output


@contextmanager
def open_file(path: Path, fingerprint: str, finish: Finish) -> Iterator[Output]:
    """The file is replaced in one step, and only if the block completes."""
    target = Path(os.path.realpath(path))  # write through a link, not over it
    if path.exists() and not path.is_file():
        kind = "a folder" if path.is_dir() else "a device or a pipe"
        raise InputError(f"{path}: the output is {kind}; name a file")
    if not target.parent.is_dir():
        raise InputError(f"{path}: the output's folder does not exist")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise InputError(f"{path}: no permission to write the output")
    with _locked(target), _resumable(target, fingerprint, finish) as side:
        yield side


@contextmanager
def _resumable(target: Path, fingerprint: str, finish: Finish) -> Iterator[_SideFile]:
    path = target.with_name(f"{target.name}.{fingerprint[:12]}.partial")
    for other in target.parent.iterdir():
        if other != path and other.suffix == ".partial" and Path(other.stem).stem == target.name:
            note(f"{other.name} is from other input or settings; it is not used, and left as it is")
    with _closing(path.open("a+b")) as file:
        with _naming(str(path)):
            side = _SideFile(file, fingerprint)
        if side.done:
            note(f"going on after {side.done:,} finished row(s) in {path.name}")
        try:
            yield side
            with _naming(str(target)):
                _replace(target, path.with_suffix(".tmp"), finish, side.rows())
        except BaseException as stop:
            if side.done:
                stop.add_note(f"{side.done:,} row(s) are kept; run the same command to go on")
            else:
                with suppress(OSError):
                    file.close()
                with suppress(OSError):
                    path.unlink()
            raise
    path.unlink(missing_ok=True)


@contextmanager
def _locked(target: Path) -> Iterator[None]:
    path = target.with_name(f"{target.name}.paralab-lock")
    lock = FileLock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"{target}: another run is already writing it") from None
    except OSError as error:  # some network drives have no locks
        note(f"{target} cannot be locked ({error.strerror}); let no other run write it")
    try:
        yield
    finally:
        with suppress(OSError):  # while it is held, so that no other run's lock is removed
            path.unlink()
        lock.release()


@contextmanager
def _naming(name: str) -> Iterator[None]:
    """The error of a failed write, as on a full disk, does not say which file it was."""
    try:
        yield
    except OSError as error:
        error.filename = error.filename or name
        raise


@contextmanager
def _closing(file: _File) -> Iterator[_File]:
    """All rows are flushed as they come, so closing could only repeat an error and hide it."""
    try:
        yield file
    finally:
        with suppress(OSError):
            file.close()


def _replace(target: Path, draft: Path, finish: Finish, rows: Iterator[str]) -> None:
    try:
        with draft.open("wb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            finish(draft, rows)
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _text_file(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", errors="backslashreplace", newline="")


def _line(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode("utf-8", "backslashreplace") + b"\n"
