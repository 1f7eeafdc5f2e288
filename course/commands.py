"""What the course's commands share. Whatever goes wrong ends them in one line."""

import argparse
import os
import signal
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from glob import escape
from itertools import count
from pathlib import Path

from tictactoe.console import terminal
from tictactoe.runtime.files import write_atomically
from tictactoe.text import listed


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


def add_unconfined(parser: argparse.ArgumentParser) -> None:
    about = "run students' code with all your rights: only inside a throwaway container"
    parser.add_argument("--unconfined", action="store_true", help=about)


class Outputs:
    """A teacher may have edited what an earlier run wrote. So whatever is replaced is kept."""

    def __init__(self) -> None:
        self._kept: list[Path] = []

    def write(self, path: Path, content: str | bytes) -> None:
        content = content.encode() if isinstance(content, str) else content
        if path.exists() and (before := path.read_bytes()) != content:
            latest = path.with_name(f"{path.name}.bak")
            if latest.exists():
                older = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
                latest.rename(next(name for name in older if not name.exists()))
            write_atomically(latest, before)
            self._kept.append(latest)
        write_atomically(path, content)

    def report(self) -> None:
        if kept := sorted(self._kept, key=lambda path: (len(path.parts), path.suffixes, path)):
            names = [*map(str, kept[:3]), *([f"{len(kept) - 3} more"] if kept[3:] else [])]
            say(f"What this run replaced is kept, with any edits of yours, as {listed(names)}.")


def with_backups(*paths: Path) -> list[Path]:
    return [*paths, *(old for p in paths for old in p.parent.glob(f"{escape(p.name)}*.bak"))]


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
