"""A check made from outside the student's process: cases go in, and results come out as data."""

from __future__ import annotations

import builtins
import json
import pickle
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from course.downloads.running import Process
from course.exercises.checking import judge
from course.exercises.evidence import Case, copied
from course.exercises.exercise import Exercise, answer_name
from course.exercises.trial import CALL_SECONDS, CHECK_SECONDS, Trial
from course.grading.sending import Sender
from tictactoe.guard import backstop
from tictactoe.isolation import Failed, Overran
from tictactoe.plain_data import decode, encode

# The errors that a check tells apart.
KINDS = "NotImplementedError SystemExit RecursionError AttributeError KeyError NameError TypeError"


@dataclass(frozen=True)
class Rehearsal:
    """What is learnt from taking an exercise's own solution by the students' route."""

    exercise: Exercise
    sender: Sender
    # Those that its results hold.
    classes: dict[str, type]
    # What a right answer is asked. These are sent ahead together, which is ten times as quick.
    # A teacher's cases may be secret, so they go one at a time, and are not listed.
    cases: list[Case]
    packed_cases: bytes


def rehearse(exercise: Exercise, sender: Sender) -> Rehearsal:
    classes, cases = dict[str, type](), list[Case]()

    def as_if_remote(*case: object) -> Any:
        if exercise.is_public:
            cases.append(case)
        else:
            try:
                sender.packed(case)
            except (pickle.PicklingError, TypeError) as error:
                raise ValueError(f"the case cannot be sent to another process: {error}") from None
        for right in exercise.accepted(*copied(case)) if exercise.accepted else ():
            encode(right, classes)
        data = json.dumps(encode(exercise.solution[-1](*case), classes))
        return decode(json.loads(data), classes)

    if (verdict := judge(exercise, as_if_remote)).status != "passed":
        raise ValueError(
            f"{exercise.name} cannot be marked, for a student's result must come as data: numbers,"
            f" text, arrays, boards, and containers or dataclasses of these. {verdict.message}"
        )
    return Rehearsal(exercise, sender, classes, cases, sender.packed(cases))


class RemoteTrial(Trial):
    def __init__(self, rehearsal: Rehearsal, process: Process, seconds: float) -> None:
        super().__init__(self._ask, rehearsal.exercise.parameters)
        self._rehearsal, self._process = rehearsal, process
        self._answer = answer_name(rehearsal.exercise.name)
        self._seconds = min(CALL_SECONDS, seconds)
        self._whole = backstop(min(CHECK_SECONDS, seconds), process.clock)
        self._expected, self._ahead = deque(rehearsal.cases), deque[Any]()
        self._call("expect", self._answer, rehearsal.packed_cases)
        # How its process was lost, if no one case is known to be to blame.
        self.loss: Failed | None = None

    def run(self, examine: Callable[[Trial], str]) -> str:
        return examine(self)

    def _call(self, method: str, *arguments: object) -> Any:
        if taken := self._whole():
            raise self.too_slow(taken)
        classes = self._rehearsal.classes
        return self._process.call(method, *arguments, seconds=self._seconds, classes=classes)

    def _ask(self, *case: object) -> Any:
        is_expected = bool(self._expected) and case == self._expected[0]
        try:
            if is_expected:
                self._expected.popleft()
                self._ahead = self._ahead or deque(self._call("attempt_next"))
                result, kinds, printed = self._ahead.popleft()
            else:
                packed = self._rehearsal.sender.packed(case)
                result, kinds, printed = self._call("attempt", self._answer, packed)
        except Failed as failure:
            if isinstance(failure, Overran) and not is_expected:
                raise self.endless(failure.taken) from None
            self.loss = failure
            raise self.found or self.mistake(str(failure)) from None
        self._output.write(printed)
        if kinds:
            raise _rebuilt(str(result), kinds)
        return result


def _rebuilt(explained: str, kinds: list[str]) -> BaseException:
    base = next((getattr(builtins, kind) for kind in kinds if kind in KINDS.split()), Exception)
    message = explained.removeprefix(kinds[0]).lstrip(": ")
    error: BaseException = type(kinds[0], (base,), {"__str__": lambda _: message})()
    return error
