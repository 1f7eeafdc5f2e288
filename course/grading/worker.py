"""Marking one notebook's answers, inside the process that runs it."""

from __future__ import annotations

import sys
from typing import Any

from course.downloads.running import Host
from course.exercises import borrowed
from course.exercises.catalogue import task_named
from course.exercises.checking import judge
from course.exercises.exercise import answer_name
from course.exercises.mistakes import Function
from course.exercises.verdict import Verdict
from course.grading.homework import Homework


class Marker(Host):
    def __init__(self, folder: str, module: str, homework: Homework, names: list[str]) -> None:
        homework.load()
        self._tasks = {name: task_named(name) for name in names}
        self._forbidden = {name: borrowed.forbidden(task) for name, task in self._tasks.items()}
        self._called: set[Function] = set()
        self._verdicts: dict[str, Verdict] = {}
        borrowed.watch(set[Function]().union(*self._forbidden.values()), self._called.add)
        super().__init__(folder, module)

    def run(self, name: str, code: str, index: int) -> dict[str, str]:
        """For each exercise, a function that the statement called and that its answer may not."""
        self._called.clear()
        limit = sys.getrecursionlimit()
        super().run(name, code, index)
        sys.setrecursionlimit(limit)  # A higher one would turn an endless recursion into a crash.
        return {exercise: self._borrowed(exercise) for exercise in self._tasks}

    def _borrowed(self, name: str) -> str:
        used = self._called & self._forbidden[name]
        return min((function.__qualname__.partition(".")[0] for function in used), default="")

    def mark(self, name: str) -> dict[str, Any] | None:
        if answer_name(name) not in self.namespace:
            return None
        self._called.clear()
        self._verdicts[name] = verdict = judge(self._tasks[name], self.namespace[answer_name(name)])
        fields = {"score": verdict.score, "is_wasteful": verdict.is_wasteful}
        return _words_of(verdict) | fields | {"borrowed": self._borrowed(name)}

    def find_the_line(self, name: str) -> dict[str, Any]:
        self._verdicts[name].find_the_line(self.namespace[answer_name(name)])
        return _words_of(self._verdicts[name])


def _words_of(verdict: Verdict) -> dict[str, Any]:
    return {name: getattr(verdict, name) for name in ("status", "message", "bug")} | {
        "html": verdict.html()
    }
