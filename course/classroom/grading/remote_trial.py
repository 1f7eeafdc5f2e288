"""A check made from outside the student's process: cases go in, and results come out as data."""

import builtins
import json
import pickle
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from course.classroom.grading.sending import Sender
from course.classroom.grading.worker import Outcome
from course.classroom.submissions.running import Process
from course.exercises.checking import judge
from course.exercises.evidence import Case, copied
from course.exercises.exercise import Exercise, answer_name
from course.exercises.mistakes import Mistake
from course.exercises.trial import CALL_SECONDS, CHECK_SECONDS, Trial
from tictactoe.processes.isolation import Failed, Overran, decoded
from tictactoe.processes.plain_data import encode
from tictactoe.runtime.guard import backstop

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
    # What the solution replied to each, and what the check then said.
    results: list[str]
    praise: str


def rehearse(exercise: Exercise, sender: Sender) -> Rehearsal:
    classes, cases, results = dict[str, type](), list[Case](), list[str]()

    def as_if_remote(*case: object) -> Any:
        if not exercise.is_public:
            try:
                sender.packed(case)
            except (pickle.PicklingError, TypeError) as error:
                raise ValueError(f"the case cannot be sent to another process: {error}") from None
        for right in exercise.accepted(*copied(case)) if exercise.accepted else ():
            encode(right, classes)
        data = json.dumps(encode(exercise.solution[-1](*case), classes))
        if exercise.is_public:
            cases.append(case)
            results.append(data)
        return decoded(data, classes)

    if (verdict := judge(exercise, as_if_remote)).status != "passed":
        raise ValueError(
            f"{exercise.name} cannot be marked, for a student's result must come as data: numbers,"
            f" text, arrays, boards, and containers or dataclasses of these. {verdict.message}"
        )
    return Rehearsal(
        exercise, sender, classes, cases, sender.packed(cases), results, verdict.message
    )


class RemoteTrial(Trial):
    def __init__(self, rehearsal: Rehearsal, process: Process, seconds: float) -> None:
        super().__init__(self._ask, rehearsal.exercise.parameters)
        self._rehearsal, self._process = rehearsal, process
        self._answer = answer_name(rehearsal.exercise.name)
        self._seconds = min(CALL_SECONDS, seconds)
        self._whole = backstop(min(CHECK_SECONDS, seconds), process.clock)
        self._expected, self._ahead = deque(rehearsal.cases), deque[Outcome]()
        self._call("expect", self._answer, rehearsal.packed_cases)
        # How its process was lost, if no one case is known to be to blame.
        self.loss: Failed | None = None

    def run(self, examine: Callable[[Trial], str]) -> str:
        return self._rehearsal.praise if self._replies_as_the_solution() else examine(self)

    def _replies_as_the_solution(self) -> bool:
        """Most answers do, to the letter, and the same replies need not be checked again."""
        for at, wanted in enumerate(self._rehearsal.results):
            try:
                if at == len(self._ahead):
                    self._ahead += self._call("attempt_next")
            except Failed as failure:
                raise self._lost(failure) from None
            result, kinds, _ = self._ahead[at]
            if kinds or result != wanted:
                return False
        return bool(self._ahead)

    def _lost(self, failure: Failed) -> Mistake:
        self.loss = failure
        return self.found or self.mistake(str(failure))

    def _call(self, method: str, *arguments: object) -> Any:
        if taken := self._whole():
            raise self.too_slow(taken)
        return self._process.call(method, *arguments, seconds=self._seconds)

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
            self._output.write(printed)
            if not kinds:
                return decoded(result, self._rehearsal.classes)
        except Failed as failure:
            if isinstance(failure, Overran) and not is_expected:
                raise self.endless(failure.taken) from None
            raise self._lost(failure) from None
        raise _rebuilt(result, kinds)


def _rebuilt(explained: str, kinds: list[str]) -> BaseException:
    base = next((getattr(builtins, kind) for kind in kinds if kind in KINDS.split()), Exception)
    message = explained.removeprefix(kinds[0]).lstrip(": ")
    error: BaseException = type(kinds[0], (base,), {"__str__": lambda _: message})()
    return error
