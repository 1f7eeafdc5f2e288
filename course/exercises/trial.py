"""Calling a learner's function, whatever it does."""

from __future__ import annotations

import builtins
import inspect
import io
import time
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any, NoReturn
from unittest.mock import patch

from course.exercises.evidence import described, picture_of_case
from course.exercises.mistakes import Bug, Function, Mistake
from course.exercises.slips import slip_behind
from tictactoe.errors import Stopped, explain
from tictactoe.guard import after, run_guarded
from tictactoe.words import name_of

CALL_SECONDS = 4
CHECK_SECONDS = 40
MOST_PRINTED = 600

ENDLESS_LOOP = Bug(
    "an endless loop",
    "Look for a loop whose condition never changes. Each round must assign something new to the"
    " variable that it tests, as in `state = state.play(move)` or `node = node.parent`. If"
    " there is none, the function is doing far more work than it needs to.",
)
ENDLESS_RECURSION = Bug(
    "recursion without end",
    "Each call must get nearer to a case that returns at once. Does it pass on the state after"
    " the move, or the same state again?",
)
EXITS = Bug("calling exit()", "`exit()` ends Python. To leave a function, use `return`.")


@dataclass(frozen=True)
class Raised:
    """In place of a result, when the call ended in an error."""

    error: BaseException


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)


def _no_input(prompt: object = "") -> NoReturn:
    raise RuntimeError("input() cannot be answered during a check")


class Trial:
    """One check of one function."""

    def __init__(
        self, function: Function, parameters: Sequence[str], call_seconds: float | None = None
    ) -> None:
        self.function, self._parameters = function, parameters
        self._call_seconds = call_seconds or CALL_SECONDS
        # What the call at fault printed: learners debug with print.
        self.printed = ""
        # A failure that stands if the answer then gets stuck, while its cause is being sought.
        self.found: Mistake | None = None
        self._output = _Printed()
        # Those of the latest call.
        self.arguments: tuple[Any, ...] = ()
        self._call_began: float | None = None

    def attempt(self, *arguments: Any) -> Any:
        """The function's result, or Raised."""
        return self.attempt_part(self.function, *arguments)

    def attempt_with(self, part: Function, *arguments: Any) -> Any:
        """Call a method of the answer, or the answer on arguments too large to quote."""
        if isinstance(result := self.attempt_part(part, *arguments), Raised):
            self.keep_printed()
            message = f"`{name_of(part)}` raised {explain(result.error)}."
            raise Mistake(message, slip_behind(result.error))
        return result

    def attempt_part(self, function: Function, *arguments: Any) -> Any:
        """The result of any of the learner's functions, or Raised."""
        self.arguments, self._call_began = arguments, time.monotonic()
        self._output.seek(0)
        self._output.truncate()
        try:
            result = function(*arguments)
        except (NotImplementedError, Mistake):
            raise
        except SystemExit:
            raise self.mistake("called `exit()`", EXITS) from None
        except RecursionError:
            raise self.mistake("called itself until Python gave up", ENDLESS_RECURSION) from None
        except (Stopped, KeyboardInterrupt):
            raise
        except BaseException as error:
            result = Raised(error)
        self._call_began = None
        return result

    def __call__(self, *arguments: Any) -> Any:
        """The function's result. An error is a Mistake."""
        if isinstance(result := self.attempt(*arguments), Raised):
            raise self.mistake(f"raised {explain(result.error)}", slip_behind(result.error))
        return result

    def mistake(self, what_it_did: str, bug: Bug | None = None) -> Mistake:
        """A Mistake about the latest call."""
        self.keep_printed()
        case = self.arguments
        message = f"{described(case, self._parameters)} function {what_it_did}."
        return Mistake(message, bug, picture_of_case(case))

    def require(self, test: Callable[..., Any], *arguments: Any) -> Any:
        """Try one case, which can be tried again by itself. `test` raises a Mistake if it fails."""
        return test(*arguments)

    def explaining(self) -> None:
        """Say that the answer has failed, and that what follows is the slow work of saying why."""

    def keep_printed(self) -> None:
        self.printed = self.printed or self._output.getvalue()

    def accepts(self, count: int) -> bool:
        """Whether the function can be called with this many arguments."""
        try:
            inspect.signature(self.function).bind(*[None] * count)
        except TypeError:
            return False
        except ValueError:
            pass  # Some built-in functions have no signature to read.
        return True

    def run(self, examine: Callable[[Trial], str]) -> str:
        try:
            return self.guarded(lambda: examine(self), after(CHECK_SECONDS))
        except Stopped:
            words = f"Your function is too slow: the check ended after {CHECK_SECONDS} seconds."
            raise Mistake(words) from None

    def guarded(self, work: Callable[[], str], should_stop: Callable[[], bool]) -> str:
        """Run work that calls the learner's code. An endless call is a Mistake."""

        def is_stuck() -> bool:
            began = self._call_began
            return began is not None and time.monotonic() > began + self._call_seconds

        self._call_began = None
        with (
            redirect_stdout(self._output),
            redirect_stderr(self._output),
            patch.object(builtins, "input", _no_input),
        ):
            try:
                return run_guarded(work, lambda: is_stuck() or should_stop())
            except Stopped:
                if not is_stuck():
                    raise
                what = f"was still running after {self._call_seconds} seconds"
                raise self.found or self.mistake(what, ENDLESS_LOOP) from None
