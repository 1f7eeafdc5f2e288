"""Marking one student: each notebook that holds an answer is run, and the best counts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from time import monotonic

from course.downloads.files import File
from course.downloads.running import Run
from course.downloads.students import HandIn, Student
from course.downloads.work import Work
from course.exercises.catalogue import NAMES, PROJECTS
from course.exercises.exercise import answer_name
from course.exercises.projects import staging
from course.exercises.trial import CHECK_SECONDS, ENDLESS_LOOP
from course.grading.homework import Homework
from course.grading.worker import Marker
from tictactoe.isolation import Failed, preload
from tictactoe.words import listed

SECONDS = 180
# A check stops itself. These are for code that will not let it.
FROZEN_SECONDS = 8
LONGEST_CHECK = max(CHECK_SECONDS, staging.CHECK_SECONDS) + 15
LONGEST_SEARCH = 10

Works = Mapping[File, Work]


@dataclass(frozen=True)
class Mark:
    exercise: str
    # A verdict's status, or "missing", or "borrowed".
    status: str
    message: str
    bug: str | None = None
    html: str = ""
    points: float = 0
    # What the teacher should know.
    note: str = ""


@dataclass(frozen=True)
class Marked:
    student: Student
    marks: list[Mark]
    # The files that the marks came from.
    counted: list[HandIn]

    @property
    def total(self) -> float:
        return tidy(sum(mark.points for mark in self.marks))

    @property
    def late(self) -> bool | None:
        known = [own.late for own in self.counted or self.student.files if own.late is not None]
        return any(known) if known else None

    def without_pictures(self) -> Marked:
        return replace(self, marks=[replace(mark, html="") for mark in self.marks])


def tidy(points: float) -> float:
    return int(points) if round(points, 4) == int(points) else round(points, 4)


def prepare(homework: Homework) -> None:
    homework.require_markable()
    checkers = [f"course.exercises.checkers.{name}" for name in homework.points if name in NAMES]
    projects = [f"course.exercises.projects.{name}" for name in homework.points if name in PROJECTS]
    preload([Marker.__module__, *checkers, *projects])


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


def mark_student(student: Student, works: Works, homework: Homework, seconds: float) -> Marked:
    own = works_of(student, works)
    attempts = {
        each: _mark_work(work, student.beside(each), homework, seconds)
        for each, work in own.items()
    }
    marks, counted = dict[str, Mark](), []
    for part, names in homework.parts.items():
        if holders := [each for each in own if attempts[each].keys() & set(names)]:
            # Of equals, one that was in time, and then one that was worked on.
            best = max(holders, key=lambda each: _merit(each, attempts[each], names))
            marks |= {n: attempts[best].get(n) or _missing(n, _undefined(n)) for n in names}
            counted.append(best)
        else:
            marks |= {name: _missing(name, _absence(part, student, own.values())) for name in names}
    return Marked(student, [marks[name] for name in homework.points], list(dict.fromkeys(counted)))


def _merit(file: HandIn, marks: dict[str, Mark], names: list[str]) -> tuple[float, ...]:
    own = [marks[name] for name in names if name in marks]
    tried = sum(mark.status != "not started" for mark in own)
    return sum(mark.points for mark in own), not file.late, tried


def _missing(name: str, reason: str) -> Mark:
    return Mark(name, "missing", reason, note=reason)


def _undefined(name: str) -> str:
    return f"{answer_name(name)} is not defined."


def _absence(part: str, student: Student, works: Iterable[Work]) -> str:
    is_lesson = part.startswith("lesson ")
    told = f"No notebook for {part} was found." if is_lesson else _undefined(part)
    if damage := [work.damage for work in works if work.damage]:
        return " ".join([told, *damage[:3]])
    names = [own.path[-1] for own in student.files if own.file.location and own.path[-1] != ".txt"]
    more = [f"{len(names) - 3} more"] * (len(names) > 3)
    return f"{told} Handed in: {listed(names[:3] + more)}." if names else told


def _mark_work(
    work: Work, beside: dict[tuple[str, ...], File], homework: Homework, seconds: float
) -> dict[str, Mark]:
    """The marks of the exercises that it defines."""
    defined, attempted = work.defined, work.attempted
    marks = {
        name: Mark(name, "not started", f"{answer_name(name)} is not written yet.")
        for name in homework.points
        if answer_name(name) in defined
    }
    if not (names := [name for name in marks if answer_name(name) in attempted]):
        return marks
    seconds *= max(1, len(work.lessons))
    with Run(work, beside, [*map(answer_name, names)], seconds, Marker, homework, names) as run:
        began, searching = monotonic(), 0.0
        for name in names:
            run.process()
            if (left := began + searching + seconds - monotonic()) <= 0:
                told = f"{work.name} was stopped after {seconds:g} seconds, before this was marked."
                marks[name] = _missing(name, told)
                continue
            marks[name] = _mark_answer(run, name, homework, min(left, LONGEST_CHECK))
            if marks[name].status == "wrong" and marks[name].html and name not in PROJECTS:
                searching -= monotonic()
                marks[name] = _with_its_line(run, marks[name])
                searching += monotonic()
    return marks


def _mark_answer(run: Run, name: str, homework: Homework, seconds: float) -> Mark:
    answer, behind = answer_name(name), run.behind(answer_name(name))
    troubles = run.troubles(behind)
    cause = f" Note that {'; '.join(troubles[:3])}." if troubles else ""
    try:
        # A project may spend long in torch.
        frozen = 0 if name in PROJECTS else FROZEN_SECONDS
        found = run.process().call("mark", name, seconds=seconds, frozen=frozen)
    except Failed as failure:
        return Mark(name, "wrong", told := f"{answer} {failure}.", note=told)
    if found is None or (cause and found["status"] == "not started"):
        return _missing(name, _undefined(name) + cause)
    used = [found["borrowed"], *(run.results.get(at, {}).get(name) for at in behind)]
    is_wasteful = found["is_wasteful"] and homework.partial
    share = homework.partial if is_wasteful else min(1, max(0, found["score"]))
    if share and (ours := next(filter(None, used), None)):
        told = f"{answer} hands its work to the course's own {ours}, and so earns nothing."
        return Mark(name, "borrowed", told, note=told)
    note = f"{answer} is right but does too much work, and earns a part." if is_wasteful else ""
    note = note or (f"{answer} is wrong.{cause}" if cause and share < 1 else "")
    words = {field: found[field] for field in ("status", "message", "bug", "html")}
    return Mark(name, **words, points=tidy(share * homework.points[name]), note=note)


def _with_its_line(run: Run, mark: Mark) -> Mark:
    is_endless = mark.bug == ENDLESS_LOOP.name
    with suppress(Failed):
        found = run.process().call("find_the_line", mark.exercise, seconds=LONGEST_SEARCH)
        mark = replace(mark, **found)
    if is_endless:
        run.rest()  # It may be running yet, and would slow the checks that follow.
    return mark
