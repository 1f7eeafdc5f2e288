"""From a wrong answer to a lead: the search, its guards, and what can be said when it fails."""

from __future__ import annotations

import ast
import difflib
import random
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from IPython.utils.capture import capture_output

from course.exercises.exercise import Exercise, learners_name
from course.exercises.locating.lead import Lead
from course.exercises.locating.probe import PASSED, Probe
from course.exercises.locating.program import FILE_NAME, Program
from course.exercises.locating.recursion import deepest_wrong_call
from course.exercises.locating.searching import MOST_LINES, Search
from course.exercises.locating.syntax import Edit, names_in, set_in
from course.exercises.mistakes import Bug, Function
from tictactoe.errors import Stopped
from tictactoe.guard import after

# The tries and their steps are counted. This is for a slow machine, or for code that sleeps.
MOST_SECONDS = 4.5
# An edit could turn any of these on the wrong file.
REACHES_FILES = {"open", "os", "Path", "pathlib", "shutil", "subprocess"}

STALE = (
    "A fresh copy of your code passes. So something outside the function holds an old value: run"
    " the cells that set what it uses, and check again."
)


def locate(exercise: Exercise, answer: Function, bug: Bug | None) -> Lead:
    """`bug` is the name that the answer's behaviour has earned. The lead's own replaces it."""
    lead = Lead(bug=bug)
    try:
        program = Program(answer, [learners_name(part.__name__) for part in exercise.solution])
    except LookupError:
        return lead
    if REACHES_FILES & set(names_in(program.tree)) - set(set_in(program.tree)):
        return lead
    probe = Probe(exercise, program)
    search = Search(exercise, probe, program.tree)
    crash: list[int] = []

    def work() -> str:
        if search.begin() == PASSED:
            lead.remark, lead.bug = STALE, None
            return ""
        if probe.error:
            frames = traceback.walk_tb(probe.error.__traceback__)
            crash.extend(line for frame, line in frames if frame.f_code.co_filename == FILE_NAME)
        elif call := deepest_wrong_call(
            exercise, probe.build(program.tree), program.name, probe.arguments
        ):
            lead.remark, lead.picture = call.words(), call.picture()
        search.run(is_thorough=not (bug and bug.versions))
        return ""

    with _leaving_no_trace(), suppress(Stopped, SystemExit, Exception):
        probe.guarded(work, after(MOST_SECONDS))
    if search.mends or search.steps:
        lead.remark, lead.picture = "", None
    if search.mends:
        where = "to one of them" if search.mends[1:] else "there"
        _point(lead, program, search.mends, f"A small change {where} is enough.")
        lead.change = _difference(program.tree, search.mends[0].apply())
    elif search.steps:
        _point(lead, program, search.steps, "It takes two changes.")
        lead.change = _difference(program.tree, search.steps[-1].apply())
    elif search.furthest and not (bug and (bug.versions or search.furthest.cost)):
        claim = "A change there gets your code further, though more is wrong."
        _point(lead, program, [search.furthest], claim)
    elif crash and not bug:
        lead.code, lead.place = program.listing({crash[-1]}), program.place({crash[-1]})
        lead.claim = "The error was raised there. Where did each of its values come from?"
    return lead


def _point(lead: Lead, program: Program, edits: list[Edit], claim: str) -> None:
    lines = list(dict.fromkeys(line for edit in edits for line in edit.lines))
    marked = set(lines[:MOST_LINES])
    lead.code, lead.place, lead.claim = program.listing(marked), program.place(marked), claim
    named = min(
        (e for e in edits if isinstance(e.meaning, Bug)), key=lambda e: e.cost, default=None
    )
    # Different faults can behave alike, so a sure sign in the code outranks a likeness.
    if named and (named.cost == 0 or not (lead.bug and lead.bug.versions)):
        assert isinstance(named.meaning, Bug)
        lead.bug = named.meaning
    if not lead.bug and isinstance(edits[0].meaning, str):
        lead.nudge = edits[0].meaning


def _difference(old: ast.Module, new: ast.Module) -> list[str]:
    before, now = (ast.unparse(tree).splitlines() for tree in (old, new))
    rows = list(difflib.unified_diff(before, now, n=1))[3:]
    return ["  ⋮" if row.startswith("@@") else f"{row[0]} {row[1:]}" for row in rows]


@contextmanager
def _leaving_no_trace() -> Iterator[None]:
    state = random.getstate()
    try:
        with warnings.catch_warnings(action="ignore"), capture_output(False, False, display=True):
            yield
    finally:
        random.setstate(state)
