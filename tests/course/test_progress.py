import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from course.drills import drill
from course.exercises import check
from course.notebook.progress import FILE_VARIABLE, SavedProgress
from course.overview import show_progress
from tests.course.answers import function
from tests.widgets.pictures import send, words
from tictactoe.search import negamax


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv(FILE_VARIABLE, str(tmp_path / "progress.json"))
    return tmp_path / "progress.json"


def test_version_1_opens(file):
    shutil.copy(Path(__file__).parent / "stored" / "progress-v1.json", file)
    assert {"✓ winner", "✗ negamax", "○ alphabeta"} <= set(words(show_progress().markup()))


def test_a_pass_is_kept_and_changes_no_verdict(file):
    before = check("negamax", wrong := function("negamax", "def my_negamax(state):\n    return 0"))
    assert SavedProgress().statuses == {"negamax": "wrong"}
    check("negamax", negamax)
    assert check("negamax", wrong).html() == before.html()
    assert show_progress().title.startswith("You have passed 1 of")


@pytest.mark.parametrize(
    "damage",
    [b"", b'{"version": 1, "exer', b"\xff\xfe\x00", b"[]", b'{"version": 1}', b"[" * 99999],
    ids=range(6),
)
def test_a_damaged_file_is_set_aside_whole(file, damage):
    for number in (1, 2):
        file.write_bytes(damage)
        assert f"progress-damaged-{number}.json" in show_progress().legend
        assert file.with_name(f"progress-damaged-{number}.json").read_bytes() == damage
    assert check("negamax", negamax).status == SavedProgress().statuses["negamax"] == "passed"


def test_a_newer_file_is_left_alone(file):
    file.write_text('{"version": 99, "more": 1}')
    assert check("negamax", negamax).status == "passed"
    assert file.read_text() == '{"version": 99, "more": 1}'
    assert "newer" in show_progress().legend


def test_a_place_that_cannot_be_written_is_not_fatal(file):
    file.mkdir()
    assert check("negamax", negamax).status == "passed"
    assert "cannot be read" in show_progress().legend


def test_kernels_do_not_lose_each_others_progress(file):
    script = "from course.notebook.progress import *; import sys; p = SavedProgress()\n"
    script += "for n in range(40): p.record(f'{sys.argv[1]}{n}', 'passed')"
    kernels = [subprocess.Popen([sys.executable, "-c", script, name]) for name in "abc"]
    assert [kernel.wait() for kernel in kernels] == [0, 0, 0] and len(
        SavedProgress().statuses
    ) == 120


def test_a_drill_goes_on_where_it_was_beside_version_1_progress(file):
    shutil.copy(Path(__file__).parent / "stored" / "progress-v1.json", file)
    statuses, view = SavedProgress().statuses, drill("selection")
    assert drill("selection")._task.identity == (first := view._task.identity)
    send(view, "pick", *view._task.picks)
    send(view, "check")
    again = drill("selection")
    assert again._task.identity != first and again._shown["title"].startswith("Drill 2.")
    assert send(again, "reveal")["telling"]["detail"].startswith("1 of 2")
    assert (
        drill("cuts")._shown["title"].startswith("Drill 1.")
        and SavedProgress().statuses == statuses
    )


def test_a_drill_that_was_missed_is_set_again_and_is_no_first_try(file):
    shutil.copy(Path(__file__).parent / "stored" / "progress-v1.json", file)
    view = drill("q-update")
    for name in view._task.blanks:
        send(view, name, "99")
    assert send(view, "check")["problem"].startswith("✗")
    again = drill("q-update")
    assert again._task.identity == view._task.identity and "tried" in again._shown["problem"]
    for name, value in again._task.blanks.items():
        send(again, name, f"{value:.3f}")
    assert send(again, "check")["telling"]["detail"].startswith("0 of 1")
    fresh = drill("q-update")._shown
    assert fresh["title"].startswith("Drill 2.") and not fresh["problem"]
    # An older course takes any other row for damage.
    assert json.loads(file.read_text())["drills"] == {"q-update 0": [1, 0]}
