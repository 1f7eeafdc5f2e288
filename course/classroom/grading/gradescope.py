"""What an autograder's scripts run: `HOMEWORK SUBMISSION RESULTS`, or `HOMEWORK` to try it."""

import sys
import tempfile
from pathlib import Path

from course.classroom.grading.feedback import for_gradescope
from course.classroom.grading.homework import read_homework
from course.classroom.grading.marking import SECONDS, rows_so_far, scheme_of
from course.classroom.submissions.files import files_in
from course.classroom.submissions.students import HandIn, Student
from course.classroom.submissions.work import work_in
from tictactoe.runtime.files import write_atomically


def main(homework_file: Path, submission: Path | None = None, results: Path | None = None) -> None:
    private = [homework_file.parent, *([results.parent] if results else [])]
    for folder in private:
        folder.chmod(0o700)
    homework = read_homework(homework_file)
    private += homework_file.parent.iterdir()
    scheme = scheme_of(homework, SECONDS, private, in_container=True)
    if not (submission and results):
        return
    with tempfile.TemporaryDirectory() as scratch:
        files = files_in(submission, Path(scratch))
        works = {file: work for file in files if (work := work_in(file))}
        student = Student("", files=[HandIn(file, file.path) for file in files])
        # After each mark, in case the container is ended before the last.
        for row in rows_so_far(student, works, scheme):
            write_atomically(results, for_gradescope(row, homework))


if __name__ == "__main__":
    try:
        main(*map(Path, sys.argv[1:]))
    except ValueError as error:
        sys.exit(f"The autograder cannot mark: {error}")
