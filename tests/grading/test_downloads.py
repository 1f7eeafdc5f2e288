"""Whose file is whose, in each system's layout."""

import json
import zipfile

import pytest

from course.classroom.submissions import files
from course.classroom.submissions.students import roll_of
from course.syllabus import notebooks
from tests.course.classroom import lay_out, notebook, solved

ONE = notebook("def my_winner(b): pass", "def my_count_games(b): pass")
TWO = notebook("def my_negamax(b): pass")


def read(tmp_path, content, name="download.zip"):
    (scratch := tmp_path / "scratch").mkdir()
    found = files.files_in(lay_out(tmp_path / name, content), scratch)
    works = {file: file.work for file in found if file.work}
    roll = roll_of(found, lambda file: works[file].lessons if file in works else (), name)
    lessons = {
        (s.label, s.id): sorted(
            n for o in s.files if o.file in works for n in works[o.file].lessons
        )
        for s in roll.students
    }
    return roll, lessons


LAYOUTS = {
    "Canvas": (
        {
            "roeana_101_9001_01-the-game.ipynb": ONE,
            "roeana_101_9002_02-minimax.ipynb.json": TWO,
            "roeana_LATE_102_9003_mine_1_2_.zip": {"a/b.ipynb": TWO, "__MACOSX/a/._b.ipynb": "x"},
            "zoë_103_text.html": "",
            "LATE_anon_x7Kq2_9005_hw.ipynb": ONE,
        },
        {("roeana (101)", "101"): [1, 2], ("roeana (102)", "102"): [2], ("zoë", "103"): []}
        | {("x7Kq2", "x7Kq2"): [1]},
    ),
    "Moodle": (
        {
            "Ana Roe_11_assignsubmission_file/a.ipynb": ONE,
            "Ana Roe_11_assignsubmission_onlinetext_/onlinetext.html": "",
            "Ana Roe_12_assignsubmission_file_/hw_1_2_b.ipynb": TWO,
            "Bo Kim_13_assignsubmission_file_hw_1_2_c.ipynb": TWO,
        },
        {("Ana Roe (11)", "11"): [1], ("Ana Roe (12)", "12"): [2], ("Bo Kim", "13"): [2]},
    ),
    "Blackboard": (
        {
            "Week_1_aroe_attempt_2026-01-02-10-00-00_a.ipynb": ONE,
            "Week_1_aroe_attempt_2026-01-02-10-00-00.txt": "Name: Ana Roe (aroe)\nAssignment: x",
            "Week_1_aroe_attempt_2026-01-03-11-00-00_a.ipynb": ONE,
            "Week_1_b_kim_attempt_2026-01-02-10-00-00_b.ipynb": TWO,
        },
        {("Ana Roe", "aroe"): [1, 1], ("b_kim", "b_kim"): [2]},
    ),
    "Brightspace": (
        {
            "51-900 - Ana Roe - Sep 24, 2024 926 PM/a.ipynb": ONE,
            "51-900 - Ana Roe - Sep 25, 2024 1002 AM/a.ipynb": TWO,
            "52-900 - Bo Kim-Lee - 24 sept. 2024 2126 - a - b.ipynb": TWO,
            "index.html": "",
        },
        {("Ana Roe", "51"): [1, 2], ("Bo Kim-Lee", "52"): [2]},
    ),
    "nbgrader": (
        {
            "source/ps1/a.ipynb": ONE,
            "release/ps1/a.ipynb": ONE,
            "submitted/aroe/ps1/a.ipynb": ONE,
            "submitted/bkim/ps1/a.ipynb": TWO,
            "nbgrader_config.py": "",
        },
        {("aroe", "aroe"): [1], ("bkim", "bkim"): [2]},
    ),
    "a folder of repositories": (
        {
            "week-1-aroe/.git/HEAD": "",
            "week-1-aroe/lessons/a.ipynb": ONE,
            "week-1-b-kim/.github/x.yml": "",
            "week-1-b-kim/lessons/a.ipynb": ONE,
        },
        {("week-1-aroe", "aroe"): [1], ("week-1-b-kim", "b-kim"): [1]},
    ),
    "a folder or a file for each student": (
        {
            "ada.ipynb": ONE,
            "ada (1).ipynb": ONE,
            "Copy of ada-Copy1.ipynb": ONE,
            "ada_02-minimax-v2.ipynb": TWO,
            "bo/.ipynb_checkpoints/a.ipynb": ONE,
            "bo/both.ipynb": notebook(
                *json.loads(solved(1))["cells"], *json.loads(solved(2))["cells"]
            ),
            "cy.pdf": "",
            "di.zip": {"a.ipynb": ONE},
            "eve/a.ipynb": ONE,
            "02-minimax...ipynb": TWO,
            "notes.txt": "",
        },
        {("ada", ""): [1, 1, 1, 2], ("bo", ""): [1, 2], ("cy", ""): [], ("di", ""): [1]}
        | {("eve", ""): [1], ("_.", ""): [2]},
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("form", ["download", "download.zip", "wrapped", "wrapped.zip"])
def test_each_system(tmp_path, layout, form):
    content, expected = LAYOUTS[layout]
    if form.startswith("wrapped"):
        content = {f"term/week 1/{name}": each for name, each in content.items()}
    roll, lessons = read(tmp_path, content, form)
    assert (roll.layout, {(a.lower(), b): c for (a, b), c in lessons.items()}) == (
        layout,
        {(a.lower(), b): c for (a, b), c in expected.items()},
    )


def test_lateness_and_the_order_of_attempts(tmp_path):
    content = LAYOUTS["Brightspace"][0] | {"51-900 - Ana Roe - Oct 1, 2024 926 AM/c.ipynb": ONE}
    own = sorted(read(tmp_path, content)[0].students[0].files, key=lambda each: each.order)
    assert [each.when[:6] for each in own] == ["Sep 24", "Sep 25", "Oct 1,"]
    assert {each.late for each in own} == {None}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"a_1_2_x.ipynb": ONE, "B_3_assignsubmission_file/x.ipynb": ONE}, "Canvas and Moodle"),
        ({"02-minimax.ipynb": TWO, "02-minimax (1).ipynb": TWO}, "no file has a student's name"),
        ({f"{a}/{b}/x.ipynb": ONE for a in "AB" for b in "cde"}, "hold a whole class"),
        ({f"hw_2_1_{name}.ipynb": ONE for name in "abc"}, "hold a whole class"),
    ],
)
def test_an_ambiguous_layout_is_refused(tmp_path, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, content)


def test_a_class_of_one(tmp_path):
    content = {"ada/week1/a.ipynb": ONE, "ada/week2/a.ipynb": TWO}
    assert read(tmp_path, content, "class")[1] == {("ada", ""): [1, 2]}


def test_every_lesson_is_recognised_under_another_name(tmp_path):
    content = {f"student {n}.ipynb": path.read_bytes() for n, path in enumerate(notebooks())}
    expected = {(f"student {n}", ""): [n] * bool(n) for n in range(len(notebooks()))}
    assert read(tmp_path, content)[1] == expected


def test_no_name_in_an_archive_reaches_the_disk(tmp_path):
    _, lessons = read(tmp_path, {"../../ada/a.ipynb": ONE, "/bo/a.ipynb": ONE, "cy\\a.ipynb": ONE})
    assert list(lessons) == [("ada", ""), ("bo", ""), ("cy", "")]
    assert {path.name for path in tmp_path.rglob("*")} == {"download.zip", "scratch", *"012"}


def test_one_students_archive_cannot_stop_the_class(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "INNER", (5, 10_000))
    deep = {"b.zip": {"c.zip": {"d.zip": {"a.ipynb": ONE}}}}
    content = {"big.zip": {"a": "0" * 20_000}, "cut.zip": "PK", "deep.zip": deep, "ok.ipynb": ONE}
    roll, _ = read(tmp_path, content)
    big, cut, deep, ok = (student.files[0].file.trouble for student in roll.students)
    assert "more than 5 files" in big and "damaged" in cut and "inside 3" in deep and not ok


def test_a_download_past_its_limit_is_not_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "WHOLE", (2, 10_000))
    with pytest.raises(ValueError, match="too large"):
        read(tmp_path, dict.fromkeys("abc", ONE))
    assert not any((tmp_path / "scratch").iterdir())


def test_a_name_zipped_on_a_mac(tmp_path):
    path = lay_out(tmp_path / "a.zip", {"Zoe??.ipynb": ONE})
    path.write_bytes(path.read_bytes().replace(b"Zoe??", "Zoe\u0308".encode()))
    assert zipfile.ZipFile(path).namelist() != ["Zoë.ipynb"]
    assert [file.path for file in files.files_in(path, tmp_path)] == [("Zoë.ipynb",)]
