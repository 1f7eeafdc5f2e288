"""Our errors, and how to put any error into words."""

from __future__ import annotations

import opcode
import os
import traceback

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


def quote(value: object, limit: int = 60) -> str:
    """A value as it should appear in a message: quoted, and cut short if long."""
    text = repr(value)
    return text if len(text) <= limit else text[: limit - 1] + "…"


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
    return type(error).__name__ + f": {message}" * bool(message) + f" ({line})" * bool(line)
