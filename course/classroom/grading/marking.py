"""Marking one student: each notebook that holds an answer is run, and the best counts."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from course.classroom.confinement.probing import arrange
from course.classroom.grading.answers import Attempt, Scheme, marks_of
from course.classroom.grading.homework import Homework
from course.classroom.grading.marks import UNMARKED, Mark, Marked
from course.classroom.grading.remote_trial import Rehearsal, rehearse
from course.classroom.grading.sending import Sender
from course.classroom.grading.worker import Marker
from course.classroom.submissions.files import File
from course.classroom.submissions.students import HandIn, Student
from course.classroom.submissions.work import Work
from course.exercises import solution_calls
from course.exercises.catalogue import NAMES, PROJECTS, task_named
from course.exercises.exercise import Exercise, answer_name
from course.exercises.projects import staging
from tictactoe.errors import explain
from tictactoe.text import listed

SECONDS = staging.CHECK_SECONDS

Works = Mapping[File, Work]
Attempts = Mapping[HandIn, Mapping[str, Mark]]


def scheme_of(
    homework: Homework,
    seconds: float,
    private: Sequence[Path],
    unconfined: bool = False,
    in_container: bool = False,
) -> Scheme:
    """What is missing or wrong here must stop the run, and not cost anyone a mark."""
    sender, rehearsals = rehearsed(homework)
    modules = [Marker.__module__]
    modules += [f"course.exercises.checkers.{name}" for name in homework.points if name in NAMES]
    modules += [f"course.exercises.projects.{name}" for name in homework.points if name in PROJECTS]
    if "project_engine" in homework.points:
        modules.append("numba")  # So that the compiled solvers are watched too.
    forbidden = {name: solution_calls.forbidden(task_named(name)) for name in homework.points}
    confinement = arrange(modules, private, unconfined, in_container)
    return Scheme(homework, confinement, seconds, sender, rehearsals, forbidden)


def rehearsed(homework: Homework) -> tuple[Sender, dict[str, Rehearsal]]:
    homework.require_markable()
    sender, tasks = Sender(homework.module), map(task_named, homework.points)
    outside = [task for task in tasks if isinstance(task, Exercise) and task.by_results]
    return sender, {task.name: rehearse(task, sender) for task in outside}


def works_of(student: Student, works: Works) -> dict[HandIn, Work]:
    """Beside a notebook a script is its helper, unless it holds an answer that no notebook has."""
    own = {each: works[each.file] for each in student.files if each.file in works}
    books = {each: work for each, work in own.items() if not work.is_script}
    if not any(work.code for work in books.values()):
        return own
    written = {name for work in books.values() for name in work.attempted}
    return {
        each: work
        for each, work in own.items()
        if each in books or any(name.startswith("my_") for name in work.attempted - written)
    }


def rows_so_far(student: Student, works: Works, scheme: Scheme) -> Iterator[Marked]:
    """The student's row, at first and after each mark. The last is whole."""
    own, homework, alerts = works_of(student, works), scheme.homework, dict[str, None]()
    attempts = {each: _before_running(work, homework) for each, work in own.items()}
    yield _row(student, own, attempts, homework, ())
    for each, marks in attempts.items():
        beside = student.beside(each)
        helpers = [
            works[file]
            for path, file in beside.items()
            if file in works and works[file].is_script and not _is_teachers(path, homework)
        ]
        attempt = Attempt(own[each], beside, helpers)
        names = [name for name in marks if marks[name].status == UNMARKED]
        for mark in _whatever_happens(attempt, names, scheme) if names else ():
            marks[mark.exercise] = mark
            alerts |= dict.fromkeys(mark.alerts)
            yield _row(student, own, attempts, homework, tuple(alerts))


def _is_teachers(path: tuple[str, ...], homework: Homework) -> bool:
    return bool(homework.exercises and path == (homework.exercises.name,))


def _before_running(work: Work, homework: Homework) -> dict[str, Mark]:
    """For each exercise that it defines."""
    marks, defined, attempted = {}, work.defined, work.attempted
    for name in homework.points:
        if (answer := answer_name(name)) in attempted:
            told = f"{answer} is not marked, for the marking was cut short before it."
            marks[name] = Mark.without_points(name, UNMARKED, told)
        elif answer in defined:
            marks[name] = Mark(name, "not started", f"{answer} is not written yet.")
    return marks


def _whatever_happens(attempt: Attempt, names: list[str], scheme: Scheme) -> Iterator[Mark]:
    """A fault in the marking of one file must cost the rest of the class nothing."""
    known: dict[str, Mark] = {}
    try:
        for mark in marks_of(attempt, names, scheme):
            known[mark.exercise] = mark
            yield mark
    except Exception as error:
        told = f"{attempt.work.name} could not be marked to its end: {explain(error)}."
        for name in names:
            is_settled = name in known and known[name].status == "passed"
            mark = known[name] if is_settled else Mark.without_points(name, UNMARKED, told)
            yield replace(mark, alerts=(told,))


def _row(
    student: Student,
    own: Mapping[HandIn, Work],
    attempts: Attempts,
    homework: Homework,
    alerts: tuple[str, ...],
) -> Marked:
    marks, counted = dict[str, Mark](), []
    for part, names in homework.parts.items():
        if holders := [each for each in own if attempts[each].keys() & set(names)]:
            best = max(holders, key=lambda each: _merit(each, attempts[each], names, homework))
            marks |= {n: attempts[best].get(n) or _missing(n, _undefined(n)) for n in names}
            counted.append(best)
        else:
            marks |= {name: _absent(name, part, student, own.values()) for name in names}
    in_order = [marks[name] for name in homework.points]
    return Marked(student, in_order, list(dict.fromkeys(counted)), alerts)


def _merit(
    file: HandIn, marks: Mapping[str, Mark], names: list[str], homework: Homework
) -> tuple[float, ...]:
    """Of equals, one that is wholly marked, then one that was in time, then one worked on."""
    own = [marks[name] for name in names if name in marks]
    merits = [mark.merit(homework.points[mark.exercise]) for mark in own]
    tried = sum(mark.status != "not started" for mark in own)
    return sum(p for p, _ in merits), all(sure for _, sure in merits), not file.late, tried


def _missing(name: str, reason: str) -> Mark:
    return Mark.without_points(name, "missing", reason)


def _undefined(name: str) -> str:
    return f"{answer_name(name)} is not defined."


def _absent(name: str, part: str, student: Student, works: Collection[Work]) -> Mark:
    told = _undefined(name)
    if part.startswith("lesson "):
        has_code = any(work.code for work in works)
        told = (
            f"No file defines an answer to {part}."
            if has_code
            else f"No notebook for {part} was found."
        )
    if damage := " ".join([cause for w in works if (cause := w.damage or _unread_answer(w))][:3]):
        return Mark(name, "missing", f"{told} {damage}", note=damage)
    names = [own.path[-1] for own in student.files if own.file.location and own.path[-1] != ".txt"]
    if names[3:]:
        names[3:] = [f"{len(names) - 3} more"]
    return _missing(name, f"{told} Handed in: {listed(names)}." if names else told)


def _unread_answer(work: Work) -> str:
    errors = (s.error for _, s in work.code if s.error and re.search(r"\b[mM]y_?\w", s.source))
    return next((f"{work.name} {error}." for error in errors), "")
