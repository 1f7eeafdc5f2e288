"""The search for one edit, or two, with which an answer passes its check."""

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from course.exercises.exercise import Exercise
from course.exercises.fault_finding.edit_hints import STARTS_TOO_WELL
from course.exercises.fault_finding.rearranging import rearrangements
from course.exercises.fault_finding.rewriting import Words, rewrites
from course.exercises.fault_finding.solution_edits import borrowed_edits
from course.exercises.fault_finding.syntax import Edit, Site
from course.exercises.fault_finding.trying_copies import PASSED, Probe, Reach
from course.exercises.mistakes import Bug

MOST_LINES = 3
# On top of the few that any search may take.
STEPS_A_TRY, FEWEST_STEPS = 200, 200_000
# How many edits are followed up at a time, each with a second edit.
FOLLOWED_UP = 4
# The gain in likeness that an edit needs, unless it mends a named bug, to be credible.
CREDIBLE = 1.5
# What likeness loses for each joint that the solution lacks, where one that it has gains 1.
STRAY = 0.3

# A node, with the kind of node that holds it and the place where: `-` as the value of a return.
Joint = tuple[str, str, str]


def small_edits(tree: ast.Module, solution: ast.Module, most: int = 3) -> list[Edit]:
    """Those up to that cost, the likeliest first. They need no piece of the solution."""
    words, edits = Words(tree, solution), list[Edit]()
    for site in Site(tree).walk():
        if site.is_block():
            edits += rearrangements(site)
        elif site.is_read():
            edits += rewrites(site, words, most)
    return sorted((edit for edit in edits if edit.cost <= most), key=lambda edit: edit.cost)


class Search:
    def __init__(self, exercise: Exercise, probe: Probe, tree: ast.Module) -> None:
        self._probe, self._tree = probe, tree
        self._solution = ast.parse(exercise.solution_source if exercise.is_public else "")
        self._theirs, self._ours = (_joints(Site(t), t) for t in (tree, self._solution))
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
        return sorted(edits, key=lambda e: e.cost - isinstance(e.meaning, Bug) - self._gain(e))

    def _gain(self, edit: Edit) -> float:
        """How much more like the solution it makes the answer, whatever the variables' names."""

        def worth(joint: Joint, more: int) -> float:
            count = self._theirs[joint] + more
            return min(count, self._ours[joint]) if joint in self._ours else -STRAY * count

        change = _joints(edit.site, edit.new)
        change.subtract(_joints(edit.site, edit.site.node))
        return sum(worth(joint, more) - worth(joint, 0) for joint, more in change.items() if more)

    def _within(self, share: float, edits: Iterable[Edit]) -> Iterator[Edit]:
        """As many as that share of all the tries allows."""
        floor = max(0, self.tries_left - share * self._tries)
        most_steps = FEWEST_STEPS + STEPS_A_TRY * self._tries
        for edit in edits:
            if self.tries_left <= floor or self._probe.steps > most_steps:
                return
            yield edit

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
        return edit.cost == 0 or (edit.cost < 3 and self._gain(edit) > needed)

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


def _joints(site: Site, node: Any) -> Counter[Joint]:
    nodes, parent = node if isinstance(node, list) else [node], _kind(site.parent)
    return Counter(joint for part in nodes for joint in _held(parent, site.field, part))


@lru_cache(maxsize=4000)
def _held(parent: str, field: str, node: Any) -> tuple[Joint, ...]:
    found = [(parent, field, kind := _kind(node))]
    for name, value in ast.iter_fields(node):
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, ast.expr | ast.stmt | ast.comprehension | ast.keyword):
                found += _held(kind, name, part)
    return tuple(found)


def _kind(node: Any) -> str:
    match node:
        case ast.Attribute(_, name) | ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return f"{type(node).__name__} {name}"
        case ast.Constant(value):
            return repr(value)
    operators = getattr(node, "ops", [getattr(node, "op", node)])
    return type(node).__name__ + type(operators[0]).__name__
