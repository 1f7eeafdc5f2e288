"""The search for one edit, or two, with which an answer passes its check."""

import ast
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from course.exercises.exercise import Exercise
from course.exercises.fault_finding.edit_hints import STARTS_TOO_WELL
from course.exercises.fault_finding.editing import borrowed_edits, small_edits
from course.exercises.fault_finding.probe import PASSED, Probe, Reach
from course.exercises.fault_finding.similarity import Likeness
from course.exercises.fault_finding.syntax import Edit
from course.exercises.mistakes import Bug

Item = TypeVar("Item")

MOST_LINES = 3
# On top of the few that any search may take.
STEPS_A_TRY, FEWEST_STEPS = 200, 200_000
# How many edits are followed up at a time, each with a second edit.
FOLLOWED_UP = 4
# The gain in likeness that an edit needs, unless it mends a named bug, to be credible.
CREDIBLE = 1.5


class Search:
    def __init__(self, exercise: Exercise, probe: Probe, tree: ast.Module) -> None:
        self._probe, self._tree = probe, tree
        self._solution = ast.parse(exercise.solution_source if exercise.is_public else "")
        self._likeness = Likeness(tree, self._solution)
        self._tries = self.tries_left = exercise.tries
        self._further: list[tuple[Reach, Edit]] = []
        # Edits on different lines, each of which is enough.
        self.mends: list[Edit] = []
        # Two edits that are enough together.
        self.steps: list[Edit] = []
        # How far the answer gets as it stands.
        self.start = probe.reach(tree)

    def run(self, is_thorough: bool) -> None:
        small = small_edits(self._tree, self._solution)
        stages: list[Callable[[], None]] = [
            lambda: self._try_each([edit for edit in small if edit.cost < 3], 0.3),
            lambda: self._try_each([edit for edit in small if edit.cost == 3], 0.15),
            lambda: self._follow_up(self._furthest(), 3, 0.15),
            lambda: self._try_each(borrowed_edits(self._tree, self._solution), 0.15),
            lambda: self._follow_up(self._furthest(), 2, 0.05),
            # Two mistakes may spoil the same case, so that neither edit gets further alone.
            lambda: self._follow_up(self._nearer(small)[: 2 * FOLLOWED_UP], 2, 1),
        ]
        for stage in stages if is_thorough else stages[:1]:
            if not (self.mends or self.steps):
                stage()

    def _nearer(self, edits: list[Edit]) -> list[Edit]:
        """First come those that are cheap, mend a named bug, and lead towards the solution."""
        gain = self._likeness.gain
        return sorted(edits, key=lambda e: e.cost - isinstance(e.meaning, Bug) - gain(e))

    def _within(self, share: float, items: Iterable[Item]) -> Iterator[Item]:
        """As many as that share of all the tries allows."""
        floor = max(0, self.tries_left - share * self._tries)
        most_steps = FEWEST_STEPS + STEPS_A_TRY * self._tries
        for item in items:
            if self.tries_left <= floor or self._probe.steps > most_steps:
                return
            yield item

    def _reach(self, edit: Edit) -> Reach:
        self.tries_left -= 1
        return self._probe.reach(edit.apply())

    def _try_each(self, edits: list[Edit], share: float) -> None:
        marked: set[int] = set()
        for edit in self._within(share, sorted(self._nearer(edits), key=lambda edit: edit.cost)):
            # Once a bug has its name, only an edit that is as likely adds a line.
            best = self.mends[0] if self.mends else edit
            if edit.cost > best.cost + isinstance(best.meaning, str):
                return
            if marked >= set(edit.lines) or len(marked | set(edit.lines)) > MOST_LINES:
                continue
            if self.start < (reach := self._reach(edit)) < PASSED:
                self._further.append((reach, edit))
            elif reach == PASSED and not self._is_an_accident(edit):
                self.mends.append(edit)
                marked |= set(edit.lines)

    def _is_an_accident(self, *edits: Edit) -> bool:
        """Whether it passes as well without a part that they put in, as if they did nothing."""
        # An infinite start is meant to count for nothing.
        guesses = (edit for edit in edits if edit.cost and edit.meaning is not STARTS_TOO_WELL)
        added = {node for edit in guesses for node in _nodes(edit.new)} - _nodes(self._tree)
        for cut in small_edits(edits[-1].apply(), self._solution, 2):
            before, after = _nodes(cut.site.node), _nodes(cut.new)
            if after < before and added & (before - after) and self._reach(cut) == PASSED:
                return True
        return False

    def _is_credible(self, edit: Edit) -> bool:
        needed = 0 if isinstance(edit.meaning, Bug) else CREDIBLE
        return edit.cost == 0 or (edit.cost < 3 and self._likeness.gain(edit) > needed)

    def _furthest(self) -> list[Edit]:
        ranked = sorted(self._further, key=lambda p: (self._is_credible(p[1]), p[0]), reverse=True)
        self._further = ranked[FOLLOWED_UP:]
        return [edit for _, edit in ranked[:FOLLOWED_UP]]

    def _follow_up(self, firsts: list[Edit], cost: int, share: float) -> None:
        share = min(share, self.tries_left / max(1, self._tries))
        for place, first in enumerate(self._within(share, firsts), 1):
            seconds = self._nearer(small_edits(first.apply(), self._solution, cost))
            # A slip made for X is often made for O as well.
            seconds.sort(key=lambda edit: edit.kind != first.kind)
            for second in self._within(share / (place + 2), seconds):
                if self._reach(second) == PASSED and not self._is_an_accident(first, second):
                    self.steps = [first, second]
                    return


def _nodes(part: Any) -> set[ast.AST]:
    walks = map(ast.walk, part if isinstance(part, list) else [part])
    return {node for walk in walks for node in walk if isinstance(node, ast.expr | ast.stmt)}
