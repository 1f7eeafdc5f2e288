"""Finding whose notebook is whose, and which lesson each one is."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path

from course.exercises.catalogue import BY_LESSON
from course.exercises.exercise import learners_name
from course.syllabus import notebooks

LARGEST_FILE = 256 * 2**20


@dataclass(frozen=True)
class Submission:
    student: str
    path: Path
    lesson: int | None
    code: tuple[str, ...] = ()
    # Why it cannot be run, if it cannot.
    damage: str = ""


def answer_name(exercise: str) -> str:
    """What the lesson calls the answer: a class for these two, and otherwise a function."""
    classes = {"replay_buffer": "ReplayBuffer", "nim": "Nim"}
    return learners_name(classes.get(exercise, exercise))


def _lesson_of(code: str, file_name: str) -> int | None:
    """By the answers that it defines, so that it can be renamed. Failing that, by its name."""
    defined = set(re.findall(r"(?m)^(?:def |class )?\s*([Mm]y\w+)\s*[(:=]", code))
    shares = {
        lesson: sum(answer_name(name) in defined for name in names) / len(names)
        for lesson, names in BY_LESSON.items()
    }
    named = [int(book.name[:2]) for book in notebooks()[1:] if book.stem in file_name.lower()]
    best = max(shares, key=lambda lesson: (shares[lesson], lesson in named, lesson))
    return best if shares[best] else next(iter(named), None)


def _read(student: str, path: Path) -> Submission:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise OSError(0, "it is larger than 256 MB")
        cells = json.loads(path.read_bytes())["cells"]
        code = tuple("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is damaged, or is no notebook"
        return Submission(
            student, path, _lesson_of("", path.name), (), f"{path.name} cannot be read: {cause}"
        )
    return Submission(student, path, _lesson_of("\n".join(code), path.name), code)


def _student_of(path: Path) -> str:
    """In a flat folder: the file's name, less the lesson's if it has that too."""
    lessons = "|".join(re.escape(book.stem) for book in notebooks())
    return re.sub(rf"(?i)[-_ ]*({lessons})[-_ ]*", " ", path.stem).strip() or path.stem


def find(folder: Path) -> dict[str, list[Submission]]:
    """Each folder in `folder` is a student, and so is each notebook that lies loose in it."""
    if not folder.is_dir():
        raise ValueError(f"there is no folder {str(folder)!r}")
    found: dict[str, list[Submission]] = {}
    for entry in sorted(folder.iterdir()):
        student = entry.name if entry.is_dir() else _student_of(entry)
        paths = sorted(entry.rglob("*")) if entry.is_dir() else [entry]
        books = [p for p in paths if p.suffix.lower() == ".ipynb" and not _is_hidden(p, folder)]
        if books or (entry.is_dir() and not _is_hidden(entry, folder)):
            found.setdefault(student, []).extend(_read(student, path) for path in books)
    if not any(found.values()):
        raise ValueError(f"{str(folder)!r} holds no notebooks")
    return found


def _is_hidden(path: Path, folder: Path) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
