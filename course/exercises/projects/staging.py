"""Taking a project through its stages."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from time import monotonic

from course.exercises.mistakes import Mistake
from course.exercises.projects.examiner import Examiner, Stage
from course.exercises.trial import Trial
from tictactoe.errors import Stopped
from tictactoe.runtime.guard import backstop

# Of CPU time. Stages count nodes and games, so this is only for endless code: it is over five times
# what the slowest right answer takes on a slow machine.
CHECK_SECONDS = 300
# The points that a plain algorithm can earn. No more can be earned until all of these are.
PLAIN = 50


@dataclass(frozen=True)
class StageResult:
    stage: Stage
    # None if it was not tried, or was stopped before it could tell.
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
    project: Project, trial: Trial, watcher: Watcher, seed: int
) -> Iterator[list[StageResult]]:
    """After each stage that is tried, every stage's result so far."""
    stages, examiner = project.examiner.stages, project.examiner(trial, seed)
    results, began, overrun = list[StageResult](), monotonic(), backstop(CHECK_SECONDS)

    def should_stop() -> str:
        watcher(results, monotonic() - began)
        return overrun()

    def result_of(stage: Stage) -> StageResult:
        # An answer that uses the random module itself gets the same verdict each time too.
        saved = random.getstate()
        random.seed(seed)
        try:
            with examiner.watch.installed():
                note = trial.guarded(lambda: stage.test(examiner) or "", should_stop)
            return StageResult(stage, True, note)
        except Stopped:
            trial.overrun = overrun()
            return StageResult(stage, note="stopped")
        except Mistake as mistake:
            return StageResult(stage, False, mistake=mistake)
        finally:
            random.setstate(saved)

    for stage in stages:
        is_barred = points_of(results) < PLAIN and not all(r.is_passed for r in results)
        if is_barred or points_of(results) < stage.opens_at or (trial.overrun and overrun()):
            results.append(StageResult(stage))
        else:
            results.append(result_of(stage))
            yield [*results, *map(StageResult, stages[len(results) :])]


def points_of(results: list[StageResult]) -> int:
    return sum(result.stage.points for result in results if result.is_passed)
