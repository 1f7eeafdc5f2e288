"""Mark students' notebooks. Their code is confined: it sees no file of yours, and no network."""

import argparse
import tempfile
from pathlib import Path

from course import commands
from course.classroom.grading import feedback, reports
from course.classroom.grading.answers import Scheme
from course.classroom.grading.gradebook import Gradebook
from course.classroom.grading.handing_back import feedback_zip
from course.classroom.grading.homework import Homework, read_homework
from course.classroom.grading.marking import SECONDS, Works, rows_so_far, scheme_of, works_of
from course.classroom.grading.marks import Marked
from course.classroom.submissions.files import files_in
from course.classroom.submissions.students import Roll, Student, roll_of
from course.classroom.submissions.work import work_in
from course.commands import Outputs, require_writable, say
from course.exercises.catalogue import BY_LESSON
from course.exercises.exercise import answer_name
from tictactoe.checks import real_number, whole_number
from tictactoe.console.terminal import progress_bar
from tictactoe.processes.isolation import in_parallel
from tictactoe.text import counted, listed


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m course grade", description=__doc__)
    add, either = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("download", type=Path, help="the zip or folder that your system gave you, or a notebook")
    add("--csv", type=Path, default=Path("marks.csv"), metavar="FILE", help="default: marks.csv")
    either("--homework", type=Path, metavar="FILE", help="the exercises and their points, in TOML")
    about = "those that were set (default: any that someone handed in)"
    either("--lessons", type=int, nargs="+", choices=list(BY_LESSON), metavar="N", help=about)
    add("--gradebook", type=Path, metavar="FILE", help="an export, of which a copy is filled in")
    add("--column", metavar="NAME", help="the gradebook's column, unless only one fits")
    add("--feedback", type=Path, metavar="DIR", help="default: beside the CSV file")
    about = f"the most CPU time for a notebook's cells, or for one check (default: {SECONDS})"
    add("--seconds", type=float, default=SECONDS, help=about)
    commands.add_jobs(parser)
    commands.add_unconfined(parser)
    add("--gradescope", action="store_true", help="also write each student's results.json")
    return parser


def _handed_in(roll: Roll, works: Works) -> set[int]:
    """Of a copy of the whole course, only the lessons that were worked on."""
    found, begun = set[int](), set[int]()
    for student in roll.students:
        own = works_of(student, works).values()
        lessons = {lesson for work in own for lesson in work.lessons}
        written = {name for work in own for name in work.attempted}
        begun |= {n for n in lessons if written & set(map(answer_name, BY_LESSON[n]))}
        found |= lessons if len(lessons) < 12 else set()
    return found | begun


def grade(options: argparse.Namespace, scratch: Path) -> None:
    seconds = real_number("--seconds", options.seconds, 1, 86_400)
    jobs, table = whole_number("--jobs", options.jobs, 1, 256), options.csv
    if options.column is not None and not options.gradebook:
        raise ValueError("--column names a column of a gradebook: add --gradebook FILE")
    homework = read_homework(options.homework) if options.homework else None
    gradebook = Gradebook(options.gradebook, options.column) if options.gradebook else None
    own = homework.exercises if homework else None
    given = [path for path in (options.download, options.homework, options.gradebook, own) if path]
    require_writable(table, given)
    folder = options.feedback or table.with_name(f"{table.stem}-feedback")
    packed = table.with_name(f"{table.stem}-feedback.zip")
    filled = table.with_name(
        f"{table.stem}-gradebook{options.gradebook.suffix if gradebook else ''}"
    )

    # What this run reads, or an earlier one wrote, may lie among the students.
    ours = [*given, folder, *commands.with_backups(table, packed, filled)]
    files = files_in(options.download, scratch, ours)
    works = {file: work for file in files if (work := work_in(file))}
    books = {file: work.lessons for file, work in works.items() if not work.is_script}
    roll = roll_of(files, lambda file: books.get(file, ()), options.download.resolve().name)
    if not any(works_of(student, works) for student in roll.students):
        raise ValueError(f"{str(options.download)!r} holds no notebooks")
    homework = homework or Homework.of_lessons(options.lessons or _handed_in(roll, works))
    if not homework.points:
        raise ValueError(
            f"no notebook in {str(options.download)!r} is a lesson that has been worked on:"
            " say what was set, with --lessons or --homework"
        )
    if gradebook:
        gradebook.rows_of(roll.students)
    scheme = scheme_of(homework, seconds, given, options.unconfined)
    for path in (packed, filled):
        require_writable(path, given)
    for student in roll.students:
        (folder / student.label).mkdir(parents=True, exist_ok=True)
        require_writable(folder / student.label / feedback.PAGE, given)
    is_one_file = [file.location for file in files] == [options.download]
    whose = f"{counted(len(roll.students), 'student')} ({roll.layout})"
    whose = options.download.name if is_one_file else whose
    say(f"Marking {listed(homework.parts)}, for {whose}.", *roll.warnings)

    outputs = Outputs()
    rows = _mark_class(roll, works, scheme, jobs, folder, outputs, options.gradescope)
    outputs.write(table, reports.marks_csv(homework, rows))
    labels = {student.label for student in roll.students}
    if stale := sorted({page.parent.name for page in folder.glob(f"*/{feedback.PAGE}")} - labels):
        say(f"From an earlier run, {folder} still has {listed(stale)}.")
    outputs.write(folder / "summary.txt", summary := reports.summary(rows))
    outputs.write(folder / "files.txt", reports.fate_of_files(roll, rows, works))
    told = feedback.as_plain_text(rows[0], homework) if is_one_file else summary
    say("", *told.splitlines(), "")
    if strays := [str(file) for file in roll.strays]:
        say(
            f"No student's, and not marked: {listed(strays[:5])}{', and more' * (len(strays) > 5)}."
        )
    say(f"The marks are in {table}, and {folder / 'files.txt'} says what became of each file.")
    content, left_out = feedback_zip(folder, rows, homework, roll.layout)
    outputs.write(packed, content)
    if is_one_file:
        say(f"The feedback, with pictures, is {folder / rows[0].student.label / feedback.PAGE}.")
    else:
        say(f"The feedback is in {folder}, and in {packed} to hand out.")
    if left_out:
        say(f"Not in the zip, for their files' names could not open it: {listed(left_out)}.")
    if answers := reports.written_answers(rows, works):
        outputs.write(folder / "written-answers.html", answers)
        say(f"The written answers are in {folder / 'written-answers.html'}, for you to mark.")
    elif (folder / "written-answers.html").exists():
        outputs.write(folder / "written-answers.html", "There are no written answers.")
    if gradebook:
        content, notes = gradebook.filled(rows, sum(homework.points.values()))
        outputs.write(filled, content)
        say(f"The gradebook to import is {filled}.", *notes)
    outputs.report()


def _mark_class(
    roll: Roll,
    works: Works,
    scheme: Scheme,
    jobs: int,
    folder: Path,
    outputs: Outputs,
    for_gradescope: bool,
) -> list[Marked]:
    """Each student's feedback is written at once, so that no picture stays in memory."""

    def mark(student: Student) -> Marked:
        (*_, row), own = rows_so_far(student, works, scheme), folder / student.label
        outputs.write(own / feedback.PAGE, feedback.feedback_page(row, scheme.homework))
        outputs.write(own / "code.py", feedback.own_code(row, works))
        if for_gradescope:
            outputs.write(own / "results.json", feedback.for_gradescope(row, scheme.homework))
        return row.without_pictures()

    rows: list[Marked] = []
    with progress_bar("Students") as progress:
        for row in in_parallel(mark, roll.students, jobs):
            rows.append(row)
            progress(len(rows), len(roll.students))
    return rows


def main() -> None:
    with commands.options_of(_parser()) as options, tempfile.TemporaryDirectory() as scratch:
        grade(options, Path(scratch))


if __name__ == "__main__":
    main()
