"""Reading and writing a terminal that may be a pipe, colourless, or without UTF-8."""

import codecs
import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.util import find_spec
from time import monotonic
from typing import TypeVar

from tictactoe.errors import show_notices_plainly

Answer = TypeVar("Answer")

COLOURS = {"X": "1;38;5;39", "O": "1;38;5;208", "frame": "32", "faint": "2", "bold": "1"}
PLAIN = dict(
    zip("−×≥≤∞±…αβ′—", ["-", "x", ">=", "<=", "inf", "+-", "...", "a", "b", "'", "-"], strict=True)
)
PLAIN |= {"├": "+", "└": "`", "─": "-", "│": "|"}
SECONDS_BETWEEN_LINES = 2


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(PLAIN.get(c, "?") for c in error.object[error.start : error.end]), error.end


def prepare() -> None:
    show_notices_plainly()
    codecs.register_error("tictactoe", _in_ascii)
    for stream, errors in (
        (sys.stdin, "replace"),
        (sys.stdout, "tictactoe"),
        (sys.stderr, "tictactoe"),
    ):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)


def harmless(text: object) -> str:
    """Someone's text, with nothing in it that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", str(text))


def paint(text: str, colour: str) -> str:
    is_coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    if not is_coloured or os.environ.get("TERM") == "dumb":
        return text
    return f"\x1b[{COLOURS[colour]}m{text}\x1b[0m"


def print_json(content: object) -> None:
    print(json.dumps(content, indent=2))


def ask(question: str, read: Callable[[str], Answer]) -> Answer:
    """Ask until `read` raises no ValueError. At the end of input, raises EOFError."""
    while True:
        print(question, end=" ", flush=True)
        if not sys.stdin or not (line := sys.stdin.readline()):
            raise EOFError
        answer = line.replace("\ufeff", "").strip()
        if not sys.stdin.isatty():
            print(harmless(answer[:80]))
        try:
            return read(answer)
        except ValueError as error:
            message = harmless(error)
            print(f"  {message[:1].upper()}{message[1:]}{'' if message.endswith('?') else '.'}")


def choose(question: str, options: dict[str, Answer], default: str = "") -> Answer:
    """One of the keys, or a word that begins with one, in either letter case."""

    def read(answer: str) -> Answer:
        key = (answer[:1] if answer.isalpha() else answer or default).upper()
        if key not in options:
            raise ValueError(f"please answer {' or '.join(options)}")
        return options[key]

    return ask(question, read)


@contextmanager
def progress_bar(what: str) -> Iterator[Callable[[int, int], None]]:
    """Inside it, whatever an agent prints goes to standard error, away from the results.

    A total of 0 is one that is not known.
    """
    if not (sys.stderr.isatty() and find_spec("rich")):
        with redirect_stdout(sys.stderr):
            yield _lines(what)
        return
    from rich import progress
    from rich.console import Console

    columns = [progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()]
    console = Console(file=sys.stderr)
    with progress.Progress(what, *columns, console=console, transient=True) as bar:
        task = bar.add_task(what, total=None)
        with redirect_stdout(sys.stderr):
            yield lambda done, total: bar.update(task, completed=done, total=total or None)


def _lines(what: str) -> Callable[[int, int], None]:
    shown_at = monotonic()

    def show(done: int, total: int) -> None:
        nonlocal shown_at
        if 0 < done == total or monotonic() > shown_at + SECONDS_BETWEEN_LINES:
            print(
                f"{what}: {done:,}" + (f" of {total:,}" if total else ""),
                file=sys.stderr,
                flush=True,
            )
            shown_at = monotonic()

    return show
