"""Our errors and notices, and how to put any error into words."""

import inspect
import opcode
import os
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_ROOT = os.path.dirname(os.path.dirname(__file__))
_OURS = tuple(os.path.join(_ROOT, folder, "") for folder in ("tictactoe", "widgets", "course"))
_LIBRARIES = (
    "<frozen",
    os.path.dirname(os.__file__) + os.sep,
    os.path.join(_ROOT, ".venv", ""),
    *_OURS,
)


class TooLarge(ValueError):
    """The work asked for would not finish in a reasonable time."""


class BrokenGame(ValueError):
    """Someone's own game breaks the rules that every state must keep. No agent is to blame."""


class IllegalMove(ValueError):
    """An agent answered with something that is not a legal move."""

    def __str__(self) -> str:
        return f"the agent {self.args[0]}"


class Stopped(BaseException):
    """The code was stopped from outside. Not an Exception, so `except Exception` lets it by."""


def is_library(filename: str) -> bool:
    """Whether this file is Python's or ours, and so not the user's own."""
    return filename.startswith(_LIBRARIES)


def is_refusal(error: BaseException) -> bool:
    """Whether we raised it on purpose, so that its message says all there is to say."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if last is None or not isinstance(error, ValueError | ImportError):
        return False
    code = last.tb_frame.f_code
    is_raise = opcode.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    return is_raise and code.co_filename.startswith(_OURS)


def own_line(error: BaseException) -> str:
    """The line of someone's own code that led to it, if any did."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not is_library(frame.filename)]
    # A dataclass's generated code is nobody's own.
    own = [frame for frame in own if (frame.filename, frame.name) != ("<string>", "__init__")]
    return f"line {own[-1].lineno}{f': {own[-1].line}' if own[-1].line else ''}" if own else ""


def raiser_of(error: BaseException) -> str:
    """The function that raised it, as "your function my_select"."""
    names = [frame.f_code.co_qualname for frame, _ in traceback.walk_tb(error.__traceback__)]
    return f"your function {names[-1].rpartition('<locals>.')[2] if names else ''}".strip()


def explain(error: BaseException) -> str:
    """An exception in one line, with the line of someone's own code that led to it."""
    message, line = " ".join(str(error).split())[:300], own_line(error)
    return (
        type(error).__name__ + (f": {message}" if message else "") + (f" ({line})" if line else "")
    )


class Notice(UserWarning):
    pass


# Python would show each only once, though a cell may be run again. Anyone's own filter comes first.
warnings.simplefilter("always", Notice, append=True)

_collector: ContextVar[list[str] | None] = ContextVar("notices", default=None)


def notify(message: str) -> None:
    """A warning that points at the caller's own line."""
    if (collected := _collector.get()) is not None:
        collected.append(message)
        return
    level = 1
    frame = inspect.currentframe()
    while frame and is_library(frame.f_code.co_filename):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, Notice, level)


@contextmanager
def collecting_notices() -> Iterator[list[str]]:
    """For a view, which shows them itself."""
    collected: list[str] = []
    token = _collector.set(collected)
    try:
        yield collected
    finally:
        _collector.reset(token)


def show_notices_plainly() -> None:
    """As one line, with no file name or source."""
    usual = warnings.formatwarning

    def formatted(message: Any, category: Any, *place: Any, **more: Any) -> str:
        if category is Notice:
            return f"Note: {message}.\n"
        return usual(message, category, *place, **more)

    warnings.formatwarning = formatted
