"""What the course's commands share. Whatever goes wrong ends them in one line."""

from __future__ import annotations

import argparse
import os
import signal
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tictactoe.console import terminal


@contextmanager
def options_of(parser: argparse.ArgumentParser) -> Iterator[argparse.Namespace]:
    terminal.prepare()
    # So that scratch folders are cleared away.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield parser.parse_args()
    except (ValueError, OSError, ImportError) as error:
        parser.exit(2, f"{parser.prog}: {terminal.harmless(error)}\n")
    except KeyboardInterrupt:
        parser.exit(130, "\nInterrupted.\n")


def say(*lines: str) -> None:
    """They may hold students' names, which a terminal must not obey."""
    for line in lines:
        print(terminal.harmless(line), flush=True)


def add_jobs(parser: argparse.ArgumentParser) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    parser.add_argument("--jobs", type=int, default=cores or 1, help="default: one for each core")


def require_writable(path: Path, inputs: Iterable[Path]) -> None:
    """Tried before the work is done, and not after it."""
    told = f"cannot write {str(path)!r}"
    if path.is_dir() or not path.parent.is_dir():
        raise ValueError(f"{told}: it must be a file in a folder that exists")
    is_an_input = path.exists() and any(other.exists() and path.samefile(other) for other in inputs)
    if is_an_input or path.suffix.lower() in (".ipynb", ".py"):
        raise ValueError(f"{told}: that could overwrite your own file, or a student's")
    try:
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
        if path.exists():
            path.open("ab").close()
    except OSError as error:
        raise ValueError(f"{told}: {error.strerror}. Is it open in another program?") from None
