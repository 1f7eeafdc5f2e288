"""A project's verdict: its stages, their points, and the first thing to mend."""

from __future__ import annotations

from dataclasses import dataclass, field

from course import markup
from course.exercises.projects.examiner import Stage
from course.exercises.projects.staging import PLAIN, Project, StageResult, points_of
from course.exercises.verdict import Verdict, evidence

FULL_MARKS = "Full marks."
SIGNS = {True: "✓", False: "✗", None: "○"}


@dataclass(repr=False)
class ProjectVerdict(Verdict):
    _results: list[StageResult] = field(default_factory=list)

    @classmethod
    def of(cls, project: Project, results: list[StageResult], printed: str) -> ProjectVerdict:
        failed = next((result for result in results if not result.is_passed), None)
        if failed is None:
            return cls("passed", project, FULL_MARKS, _results=results)
        told = failed.mistake.message if failed.mistake else "Time ran out before it."
        finding = f"Stage {results.index(failed) + 1} is not passed yet. {told}"
        return cls("wrong", project, finding, failed.mistake, printed, _results=results)

    @property
    def score(self) -> float:
        return points_of(self._results) / 100

    def _heading(self) -> str:
        points = points_of(self._results)
        sign = "✓" if self.status == "passed" else "◐" if points >= PLAIN else "✗"
        return f"{sign} {self._exercise.name}: {points} of 100 points."

    def html(self) -> str:
        points = points_of(self._results)
        news = "The plain algorithm is right. The rest is for going further." * (
            PLAIN <= points < 100
        )
        content = markup.block(f"<b>{self._heading()}</b> {news}")
        content += table([result.stage for result in self._results], self._results)
        if self._finding != FULL_MARKS:
            content += markup.block(markup.prose(self._finding)) + evidence(
                self._mistake, self._printed
            )
        for number, result in enumerate(self._results, 1):
            if (mistake := result.mistake) and mistake is not self._mistake:
                words = markup.block(markup.prose(mistake.message))
                content += markup.folded(f"Why stage {number} failed", words + evidence(mistake))
        return markup.card("good" if points >= PLAIN else "alert", content)


def table(stages: list[Stage], results: list[StageResult]) -> str:
    """A stage with no result yet is the one under way, or is still to come."""
    rows = ""
    for number, stage in enumerate(stages, 1):
        result = results[number - 1] if number <= len(results) else StageResult(stage)
        sign = "…" if number == len(results) + 1 else SIGNS[result.is_passed]
        words = f"{sign} {number}. {stage.title}" + f" ({result.note})" * bool(result.note)
        points = f"{stage.points * bool(result.is_passed)} of {stage.points}"
        rows += f"<div>{markup.prose(words)} · <i>{points}</i></div>"
    return markup.block(rows)


def under_way(project: Project, results: list[StageResult], seconds: float) -> str:
    words = (
        f"<b>Checking {project.name}: {seconds:.0f} s.</b> It takes a minute at most. ■ stops it."
    )
    return markup.card("quiet", markup.block(words) + table(list(project.examiner.stages), results))
