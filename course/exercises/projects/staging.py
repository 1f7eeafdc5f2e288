"""Taking a project through its stages."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic

from course.exercises.mistakes import Function, Mistake
from course.exercises.projects.examiner import Examiner, Stage
from course.exercises.trial import ENDLESS_LOOP, Trial
from tictactoe.errors import Stopped

CHECK_SECONDS = 60
# The points for a correct plain algorithm. No more can be earned until all of these are.
PLAIN = 50


@dataclass(frozen=True)
class StageResult:
    stage: Stage
    # None if it was not tried.
    is_passed: bool | None = None
    note: str = ""
    mistake: Mistake | None = None


@dataclass(frozen=True)
class Project:
    name: str
    examiner: type[Examiner]


# Told the results so far, and the seconds gone, many times a second.
Watcher = Callable[[list[StageResult], float], None]


def run_stages(
    project: Project, function: Function, watcher: Watcher, seed: int
) -> tuple[list[StageResult], str]:
    """Each stage's result, and what the answer printed where it first went wrong."""
    kind, began = project.examiner, monotonic()
    trial = Trial(function, kind.parameters, kind.call_seconds)
    examiner, results = kind(trial, seed), list[StageResult]()

    def is_late() -> bool:
        return monotonic() > began + CHECK_SECONDS

    def should_stop() -> bool:
        watcher(results, monotonic() - began)
        return is_late()

    def result_of(stage: Stage) -> StageResult:
        # An answer that uses the random module itself gets the same verdict each time too.
        random.seed(seed)
        examiner.suspicion = None
        try:
            return StageResult(
                stage, True, trial.guarded(lambda: stage.test(examiner), should_stop)
            )
        except Stopped:
            return StageResult(stage, False, mistake=examiner.suspicion or _out_of_time(results))
        except Mistake as mistake:
            return StageResult(stage, False, mistake=mistake)

    saved = random.getstate()
    try:
        with examiner.watch.installed():
            for stage in kind.stages:
                is_barred = points_of(results) < PLAIN and not all(r.is_passed for r in results)
                is_barred |= points_of(results) < stage.opens_at
                results.append(StageResult(stage) if is_barred or is_late() else result_of(stage))
    finally:
        random.setstate(saved)
    return results, trial.printed


def points_of(results: list[StageResult]) -> int:
    return sum(result.stage.points for result in results if result.is_passed)


def _out_of_time(earlier: list[StageResult]) -> Mistake:
    words = (
        f"The check's {CHECK_SECONDS} seconds ran out in this stage. Put `%prun` in front of a call"
        " of your function, to see where its time goes."
    )
    return Mistake(words, None if earlier else ENDLESS_LOOP)
