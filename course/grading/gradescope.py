"""What an autograder's scripts run: `HOMEWORK SUBMISSION RESULTS`, or `HOMEWORK` to try it."""

from __future__ import annotations

import os
import sys
import tempfile
from pathlib import Path

from course.downloads.files import files_in
from course.downloads.students import HandIn, Student
from course.downloads.work import work_in
from course.grading.feedback import for_gradescope
from course.grading.homework import read_homework
from course.grading.marking import SECONDS, mark_student, prepare
from tictactoe.files import write_atomically


def main(homework_file: Path, submission: Path | None = None, results: Path | None = None) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    prepare(homework := read_homework(homework_file))
    if not (submission and results):
        return
    with tempfile.TemporaryDirectory() as scratch:
        files = files_in(submission, Path(scratch))
        works = {file: work for file in files if (work := work_in(file))}
        student = Student("", files=[HandIn(file, file.path) for file in files])
        marked = mark_student(student, works, homework, SECONDS)
    write_atomically(results, for_gradescope(marked, homework))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
