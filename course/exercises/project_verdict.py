"""A project's verdict: its stages, their points, and the first thing to mend."""

from __future__ import annotations

from dataclasses import dataclass, field

from course.exercises.projects.examiner import Stage
from course.exercises.projects.staging import PLAIN, Project, StageResult, points_of
from course.exercises.trial import Trial
from course.exercises.verdict import Verdict
from course.notebook import markup

FULL_MARKS = "Full marks."
HALF_WAY = "The first five stages pass. The rest are for going further."
STOPPED = (
    "The check was stopped in stage {}, after {}. So that stage and those after it were not judged."
    " Put `%prun` in front of a call of your function, to see where its time goes."
)
SIGNS = {True: "✓", False: "✗", None: "○"}


@dataclass(repr=False)
class ProjectVerdict(Verdict):
    _results: list[StageResult] = field(default_factory=list)

    @classmethod
    def of(cls, project: Project, results: list[StageResult], trial: Trial) -> ProjectVerdict:
        if all(result.is_passed for result in results):
            return cls("passed", project, FULL_MARKS, _results=results)
        findings, mistake = [], None
        for number, result in enumerate(results, 1):
            if result.mistake and not mistake:
                mistake = result.mistake
                findings.append(f"Stage {number} is not passed yet. {mistake.message}")
            elif result.is_passed is None and result.note:
                findings.append(STOPPED.format(number, trial.overrun))
        finding = " ".join(reversed(findings))
        return cls(
            "wrong", project, finding, mistake, trial.printed, trial.overrun, _results=results
        )

    @property
    def score(self) -> float:
        return points_of(self._results) / 100

    def _look(self) -> tuple[str, str]:
        if self.status == "passed":
            return "good", "✓"
        if points_of(self._results) >= PLAIN:
            return "good", "◐"
        return ("alert", "✗") if self._mistake else ("quiet", "○")

    def _heading(self) -> str:
        return f"{self._look()[1]} {self._exercise.name}: {points_of(self._results)} of 100 points."

    def html(self) -> str:
        news = HALF_WAY if PLAIN <= points_of(self._results) < 100 else ""
        content = markup.block(f"<b>{self._heading()}</b> {news}")
        content += table([result.stage for result in self._results], self._results)
        if self._finding != FULL_MARKS:
            content += markup.block(markup.prose(self._finding))
            content += self._evidence(self._mistake, self._printed)
        for number, result in enumerate(self._results, 1):
            if (mistake := result.mistake) and mistake is not self._mistake:
                words = markup.block(markup.prose(mistake.message))
                content += markup.folded(
                    f"Why stage {number} failed", words + self._evidence(mistake)
                )
        return markup.card(self._look()[0], content)


def table(stages: list[Stage], results: list[StageResult]) -> str:
    """A stage with no result yet is the one under way, or is still to come."""
    rows = ""
    for number, stage in enumerate(stages, 1):
        result = results[number - 1] if number <= len(results) else StageResult(stage)
        sign = "…" if number == len(results) + 1 else SIGNS[result.is_passed]
        words = f"{sign} {number}. {stage.title}" + (f" ({result.note})" if result.note else "")
        points = f"{stage.points * bool(result.is_passed)} of {stage.points}"
        rows += f"<div>{markup.prose(words)} · <i>{points}</i></div>"
    return markup.block(rows)


def under_way(project: Project, results: list[StageResult], seconds: float) -> str:
    words = f"<b>Checking {project.name}: {seconds:.0f} s.</b> ■ stops it."
    return markup.card("quiet", markup.block(words) + table(list(project.examiner.stages), results))
