"""Odd names in a download: each is read, and none costs the class its run."""

from pathlib import Path

import pytest

from course.classroom.submissions.files import File
from course.classroom.submissions.students import roll_of


def students_in(*paths, name="download.zip"):
    files = [File(tuple(path.split("/")), Path(__file__)) for path in paths]
    return roll_of(files, lambda file: (), name).students


def test_canvas_names_with_combining_marks():
    names = ["शर्माराम", "शर्मारमा", "ใจดีมานี", "işıki\u0307pek"]
    students = students_in(*(f"{name}_LATE_{n}_90_a.ipynb" for n, name in enumerate(names, 1)))
    assert [(s.label, s.id) for s in students] == list(zip(names, "1234", strict=True))


def test_a_brightspace_date_with_combining_marks():
    (student,) = students_in("51-900 - มานี ใจดี - 24 มี.ค. 2567 926\u202fPM/a.ipynb")
    assert (student.name, student.id) == ("มานี ใจดี", "51")


def test_students_with_no_name_are_labelled_by_id():
    students = students_in("anon_x7_90_a.ipynb", "anon_k2_91_a.ipynb")
    assert [student.label for student in students] == ["x7", "k2"]


def test_moodles_default_group_has_no_id():
    paths = "Default group_assignsubmission_file/a.ipynb", "Team 2_3_assignsubmission_file/a.ipynb"
    assert [(s.name, s.id, s.system) for s in students_in(*paths)] == [
        ("Default group", "", "Moodle"),
        ("Team 2", "3", "Moodle"),
    ]


@pytest.mark.parametrize(
    "own", ["A_3_assignsubmission_file_a.ipynb", "W_a_attempt_2026-01-02-10-00-00_a.ipynb"]
)
@pytest.mark.parametrize("prefix", ["x_{}_90_", "Week_{}_attempt_2026-01-02-10-00-00_"])
def test_a_file_that_its_student_named_as_a_system_would(prefix, own):
    students = students_in(prefix.format(1) + own, prefix.format(2) + "b.ipynb")
    assert [(s.id, s.files[0].path) for s in students] == [("1", (own,)), ("2", ("b.ipynb",))]


@pytest.mark.parametrize("when", ["9" * 30, "Sep 24, 2024 " + "9" * 400, "1e999 2024"])
def test_a_date_that_is_none_is_ordered_by_its_numbers(when):
    (student,) = students_in(f"51-900 - Ana Roe - {when}/a.ipynb")
    assert student.files[0].order[:2] == (51, 900)


@pytest.mark.parametrize(
    "name",
    ["é" * 137, "_" * 60_000, f"a_{'9' * 5000}_1_b", " ..", "summary.txt ", "FILES.TXT", "a\nb"]
    + ["written-answers.html", "files.txt" + " " * 200 + "x"],
    ids=range(9),
)
def test_a_label_is_a_folder_of_its_own(tmp_path, name):
    reports = {"summary.txt", "files.txt", "written-answers.html"}
    students = students_in(f"{name}/a.ipynb", f"{name} /a.ipynb", "bo/a.ipynb")
    for student in students:
        (tmp_path / student.label).mkdir()
        assert student.files[0].order == ()
    assert len({path.name.lower() for path in tmp_path.iterdir()} - reports) == 3


@pytest.mark.parametrize(
    "name",
    ["ada.ipynb", "02-minimax.ipynb", ".ipynb", "submitted", "answers.txt", "index.html", "a_1_2_"]
    + [
        "roeana_101_9001_a.ipynb",
        "Ana_3_assignsubmission_file",
        "final (1).ipynb",
        "a\udcff.ipynb",
    ],
    ids=ascii,
)
def test_a_single_notebook_is_one_student(name):
    (student,) = students_in(name, name=name)
    assert student.label and [own.file.path for own in student.files] == [(name,)]
