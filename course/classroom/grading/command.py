"""`python -m course grade`: from a download to the marks, the feedback and the gradebook."""

from argparse import Namespace
from pathlib import Path

from course.classroom.grading import feedback, reports
from course.classroom.grading.answers import Scheme
from course.classroom.grading.gradebook import Gradebook
from course.classroom.grading.homework import Homework, read_homework
from course.classroom.grading.marking import Marked, rows_so_far, works_of
from course.classroom.submissions.students import Roll, Student, class_in
from course.exercises.catalogue import BY_LESSON
from course.exercises.exercise import answer_name
from course.outputs import Outputs, first_few, render, require_writable, say, with_backups
from tictactoe.checks import real_number, whole_number
from tictactoe.console.terminal import progress_bar
from tictactoe.processes.isolation import in_parallel
from tictactoe.text import counted, listed


def grade(options: Namespace) -> None:
    seconds = real_number("--seconds", options.seconds, 1, 86_400)
    whole_number("--jobs", options.jobs, 1, 256)
    if options.homework and options.lessons:
        raise ValueError("--homework and --lessons each say what was set: give only one")
    if options.column is not None and not options.gradebook:
        raise ValueError("--column names a column of a gradebook: add --gradebook FILE")
    homework = read_homework(options.homework) if options.homework else None
    gradebook = Gradebook(options.gradebook, options.column) if options.gradebook else None
    download, table, own = options.download, options.csv, homework.exercises if homework else None
    given = [path for path in (download, options.homework, options.gradebook, own) if path]
    require_writable(table, given)
    folder = options.feedback or table.with_name(f"{table.stem}-feedback")
    packed = table.with_name(f"{table.stem}-feedback.zip")
    ending = options.gradebook.suffix if gradebook else ""
    filled = table.with_name(f"{table.stem}-gradebook{ending}")

    # What this run reads, or an earlier one wrote, may lie among the students.
    ours = [*given, folder, *with_backups(table, packed, filled)]
    with class_in(download, ours, lambda work: () if work.is_script else work.lessons) as roll:
        if not any(student.works for student in roll.students):
            raise ValueError(f"{str(download)!r} holds no notebooks")
        homework = homework or Homework.of_lessons(options.lessons or _handed_in(roll, download))
        if gradebook:
            gradebook.rows_of(roll.students)
        scheme = Scheme(homework, seconds, given, options.unconfined)
        for path in (packed, filled):
            require_writable(path, given)
        for student in roll.students:
            (folder / student.label).mkdir(parents=True, exist_ok=True)
            require_writable(folder / student.label / feedback.PAGE, given)
        is_one_file = [own.file.location for own in roll.students[0].files] == [download]
        whose = f"{counted(len(roll.students), 'student')} ({roll.layout})"
        whose = download.name if is_one_file else whose
        say(f"Marking {listed(homework.parts)}, for {whose}.", *roll.warnings)
        rows = _mark_class(roll, scheme, folder, outputs := Outputs(), options)

    outputs.write(table, reports.marks_csv(homework, rows))
    labels = {student.label for student in roll.students}
    if stale := sorted({page.parent.name for page in folder.glob(f"*/{feedback.PAGE}")} - labels):
        say(f"From an earlier run, {folder} still has {listed(stale)}.")
    outputs.write(folder / "summary.txt", summary := reports.summary(rows))
    outputs.write(folder / "files.txt", reports.fate_of_files(roll, rows))
    told = feedback.as_plain_text(rows[0]) if is_one_file else summary
    say("", *told.splitlines(), "")
    if roll.strays:
        say(f"No student's, and not marked: {first_few(roll.strays, 5)}.")
    say(f"The marks are in {table}, and {folder / 'files.txt'} says what became of each file.")
    content, left_out = feedback.feedback_zip(folder, rows, roll.layout)
    outputs.write(packed, content)
    if is_one_file:
        say(f"The feedback, with pictures, is {folder / rows[0].student.label / feedback.PAGE}.")
    else:
        say(f"The feedback is in {folder}, and in {packed} to hand out.")
    if left_out:
        say(f"Not in the zip, for their files' names could not open it: {listed(left_out)}.")
    if answers := reports.written_answers(rows):
        outputs.write(folder / "written-answers.html", answers)
        say(f"The written answers are in {folder / 'written-answers.html'}, for you to mark.")
    elif (folder / "written-answers.html").exists():
        outputs.write(folder / "written-answers.html", "There are no written answers.")
    if gradebook:
        content, notes = gradebook.filled(rows, sum(homework.points.values()))
        outputs.write(filled, content)
        say(f"The gradebook to import is {filled}.", *notes)
    outputs.report()


def _handed_in(roll: Roll, download: Path) -> set[int]:
    """Of a copy of the whole course, only the lessons that were worked on."""
    found = set[int]()
    for student in roll.students:
        own = works_of(student).values()
        lessons = {lesson for work in own for lesson in work.lessons}
        written = {name for work in own for name in work.attempted}
        begun = {n for n in lessons if written & set(map(answer_name, BY_LESSON[n]))}
        found |= lessons if len(lessons) < 12 else begun
    if not found:
        raise ValueError(
            f"no notebook in {str(download)!r} is a lesson that has been worked on:"
            " say what was set, with --lessons or --homework"
        )
    return found


def _mark_class(
    roll: Roll, scheme: Scheme, folder: Path, outputs: Outputs, options: Namespace
) -> list[Marked]:
    """Each student's feedback is written at once, so that no picture stays in memory."""

    def mark(student: Student) -> Marked:
        (*_, row), own = rows_so_far(student, scheme), folder / student.label
        outputs.write(own / feedback.PAGE, render("feedback.html", row=row))
        outputs.write(own / "code.py", feedback.own_code(row))
        if options.gradescope:
            outputs.write(own / "results.json", feedback.for_gradescope(row))
        return row.without_pictures()

    rows: list[Marked] = []
    with progress_bar("Students") as progress:
        for row in in_parallel(mark, roll.students, options.jobs):
            rows.append(row)
            progress(len(rows), len(roll.students))
    return rows
