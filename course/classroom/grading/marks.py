"""A mark for one answer, and a student's row of them."""

from __future__ import annotations

from dataclasses import dataclass, replace

from course.classroom.submissions.students import HandIn, Student

# The status of an answer that this machine cannot judge.
UNMARKED = "unmarked"


@dataclass(frozen=True)
class Mark:
    exercise: str
    # A verdict's status, or "missing", "borrowed", "altered" or UNMARKED.
    status: str
    message: str
    bug: str | None = None
    html: str = ""
    points: float = 0
    # What the teacher should know about this mark.
    note: str = ""
    # What they are told even if another mark takes its place: a limit reached, or tampering.
    alerts: tuple[str, ...] = ()

    @classmethod
    def without_points(cls, exercise: str, status: str, reason: str) -> Mark:
        return cls(exercise, status, reason, note=reason)

    def merit(self, out_of: float) -> tuple[float, bool]:
        """An unmarked answer may be worth all its points, so only one that has them is better."""
        return (out_of, False) if self.status == UNMARKED else (self.points, True)


@dataclass(frozen=True)
class Marked:
    student: Student
    marks: list[Mark]
    # The files that the marks came from.
    counted: list[HandIn]
    alerts: tuple[str, ...] = ()

    @property
    def points(self) -> float:
        return tidy(sum(mark.points for mark in self.marks))

    @property
    def total(self) -> float | None:
        """None while any answer is unmarked."""
        return None if any(mark.status == UNMARKED for mark in self.marks) else self.points

    @property
    def notes(self) -> list[str]:
        notes = [mark.note for mark in self.marks if mark.note]
        return list(dict.fromkeys([*notes, *self.alerts]))

    @property
    def late(self) -> bool | None:
        known = [own.late for own in self.counted or self.student.files if own.late is not None]
        return any(known) if known else None

    def without_pictures(self) -> Marked:
        return replace(self, marks=[replace(mark, html="") for mark in self.marks])


def tidy(points: float) -> float:
    return int(points) if round(points, 4) == int(points) else round(points, 4)
