"""How many wrong answers get their mistake's name or its line.

`python -m benchmarks.feedback tuning [EXERCISE ...]` lists each answer that gets neither.
"""

from __future__ import annotations

import io
import statistics
import sys
import time
import tomllib
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.measuring import Result
from course.exercises.catalogue import exercise_named
from course.exercises.checking import judge
from tests.course.answers import function

# It ends each line that the answer's author holds to be at fault.
FAULTY = "  #!"


@dataclass(frozen=True)
class Feedback:
    answer: dict[str, Any]
    is_passed: bool
    bug: str | None
    lines: tuple[int, ...]
    seconds: float
    message: str

    @property
    def has_line(self) -> bool:
        rows = self.answer["code"].splitlines()
        return any(rows[line - 1].endswith(FAULTY) for line in self.lines)

    @property
    def is_labelled(self) -> bool:
        """Whether its sentences were judged true or false as they stand now."""
        return bool(self.answer.get("feedback") == self.message)

    @property
    def has_name(self) -> bool:
        return self.bug in self.answer.get("names", [])


def feedback_on(answer: dict[str, Any]) -> Feedback:
    with redirect_stdout(io.StringIO()):
        written = function(answer["exercise"], answer["code"].replace(FAULTY, ""))
    verdict = judge(exercise_named(answer["exercise"]), written)
    began = time.process_time()
    verdict.find_the_line(written)
    seconds, is_passed = time.process_time() - began, verdict.status == "passed"
    return Feedback(answer, is_passed, verdict.bug, verdict.lines, seconds, verdict.message)


def feedback_for(name: str, *exercises: str) -> list[Feedback]:
    text = (Path(__file__).parent / "answers" / f"{name}.toml").read_text(encoding="utf-8")
    answers = [
        a for a in tomllib.loads(text)["answer"] if a["exercise"] in exercises or not exercises
    ]
    with ProcessPoolExecutor(2) as pool:
        return list(pool.map(feedback_on, answers))


def results(name: str, found: list[Feedback]) -> Iterator[Result]:
    wrong = [each for each in found if "fault" in each.answer]
    right = [each for each in found if "fault" not in each.answer]

    def share(what: str, count: int, target: str = "", is_met: bool = True) -> Result:
        measured = f"{count} of {len(wrong)} ({count / len(wrong):.1%})"
        return Result(f"{name}: {what}", measured, target, is_met)

    helped = sum(each.has_line or each.has_name for each in wrong)
    misled = sum(bool(each.lines) and not each.has_line for each in wrong)
    yield share("the right name or line", helped, "at least 85%", helped >= 0.85 * len(wrong))
    yield share("the right line", sum(each.has_line for each in wrong))
    yield share("only wrong lines", misled, "at most 3%", misled <= 0.03 * len(wrong))
    passed = sum(each.is_passed for each in wrong)
    yield share("wrong answers passed", passed, "none", not passed)
    refused = sum(not each.is_passed for each in right)
    yield Result(
        f"{name}: right answers refused", f"{refused} of {len(right)}", "none", not refused
    )
    false = sum(len(each.answer.get("false", [])) for each in found if each.is_labelled)
    changed = sum(not each.is_labelled for each in found)
    measured = f"{false}, with {changed} of {len(found)} verdicts changed since they were labelled"
    yield Result(f"{name}: false sentences", measured, "at most 2", false <= 2 and not changed)
    seconds = [each.seconds for each in wrong]
    measured = f"median {statistics.median(seconds):.1f} s, at most {max(seconds):.1f} s"
    yield Result(
        f"{name}: the search",
        measured,
    )


def run() -> Iterator[Result]:
    yield from results("held out", feedback_for("held_out"))


if __name__ == "__main__":
    found = feedback_for(*sys.argv[1:])
    for each in found:
        if not (each.has_line or each.has_name) if "fault" in each.answer else not each.is_passed:
            print(each.answer.get("fault"), each.answer["code"], each.message, "", sep="\n")
    print(*results(sys.argv[1], found), sep="\n")
