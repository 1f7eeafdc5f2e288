"""In each gradebook, ▯ stands where Zoë's mark belongs."""

import pytest

from course.downloads.students import Student
from course.grading.gradebook import Gradebook
from course.grading.marking import Mark, Marked

BOOKS = {
    "Canvas": (
        "Student,ID,SIS User ID,Section,Week 2 (78),Current Score\n    Points Possible,,,,3,(read only)\n"
        '"Roe, Zoë",102,101,A,,9\n"Roe, Zoë",101,007,A,▯,9\n',
        [("roezoë", "101"), ("kimbo", "102x")],
    ),
    "Moodle": (
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n"
        '"Participant 11",Zoë Roe,"Submitted\nlate",▯,3,-\nParticipant 12,Zoë Roe,,,3,-\n',
        [("Zoë Roe", "11")],
    ),
    "Blackboard": (
        '"Last Name","First Name","Username","Total [Total Pts: up to 3 Score] |1",'
        '"Week 2 [Total Pts: 3 Score] |2"\n"Roe","Zoë","zroe","","▯"\n"Kim","Bo","bk","",""\n',
        [("", "zroe")],
    ),
    "Brightspace": (
        "OrgDefinedId,Last Name,First Name,Week 2 Points Grade <Numeric MaxPoints:3>,"
        "End-of-Line Indicator\n#007,Roe,Zoë,▯,#\n#8,Kim,Bo,,#\n#9,Kim,Bo,,#\n",
        [("Zoë Roe", "51"), ("Bo Kim", "52")],
    ),
}
SAVED = {
    "as exported": (",", "\n", "utf-8", ""),
    "Excel": (",", "\r\n", "utf-8", "\ufeff"),
    "Excel in Europe": (";", "\r\n", "cp1252", ""),
    "Unicode text": ("\t", "\r\n", "utf-16-le", "\ufeff"),
    "an old Mac": (",", "\r", "utf-8", "My class\r\r"),
}


def filled(tmp_path, content, students, column=None, out_of=3):
    (tmp_path / "export.csv").write_bytes(content)
    marks = [Mark("negamax", "passed", "", points=2.5)]
    rows = [Marked(Student(name, id, [], name or id), marks, []) for name, id in students]
    return Gradebook(tmp_path / "export.csv", column).filled(rows, out_of)


@pytest.mark.parametrize("system", BOOKS)
@pytest.mark.parametrize("saved", SAVED)
def test_one_cell_changes_and_no_other_byte(tmp_path, system, saved):
    (text, students), (separator, end, encoding, start) = BOOKS[system], SAVED[saved]
    text = start + text.replace(",", separator).replace(f"{separator} ", ", ").replace("\n", end)
    content, notes = filled(tmp_path, text.replace("▯", "").encode(encoding), students)
    assert content == text.replace("▯", "2.5").encode(encoding)
    assert any("enter by hand" in note for note in notes) == (len(students) > 1)
    assert not any("out of" in note for note in notes)


@pytest.mark.parametrize("system", BOOKS)
def test_a_column_with_another_maximum_is_pointed_out(tmp_path, system):
    text, students = BOOKS[system]
    _, notes = filled(tmp_path, text.encode(), students, out_of=4)
    assert "That column is out of 3, but these marks are out of 4." in notes


def test_a_gradebook_in_another_language(tmp_path):
    text = "ID;Name;Bewertung;Bestwertung\nTeilnehmer/in11;Zoë Roe;▯;3,00\nTeilnehmer/in12;Zoë Roe;;3,00"
    content, _ = filled(tmp_path, text.replace("▯", "").encode(), [("Zoë Roe", "11")], "bewertung")
    assert content.decode() == text.replace("▯", "2,5")


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        ("Student,ID,A (1),B (2)\nx,1,,", None, r"several .* 'A \(1\)' or 'B \(2\)'"),
        ("Student,ID,A (1)\nx,1,", "C", "no column 'C'"),
        ("Student,ID,A (1)\ny,2,", None, "no student of the download"),
        ("PK\3\4", None, "save it as CSV"),
        ("", None, "empty"),
    ],
)
def test_what_cannot_be_filled_in_is_explained(tmp_path, text, column, cause):
    with pytest.raises(ValueError, match=cause):
        filled(tmp_path, text.encode(), [("x", "1")], column)


def test_a_mark_entered_by_hand_is_kept_if_nothing_could_be_marked(tmp_path):
    text = b"Student,ID,Week 1 (77)\nA,11,EX\nB,12,\n"
    content, notes = filled(tmp_path, text, [("a", "11"), ("b", "12")])
    assert content == text.replace(b"12,", b"12,2.5")
    assert "Nothing could be marked, so these are kept: a (EX)." in notes
