"""Boards as programs hold them, and files and machines as they really are."""

import os
import subprocess
import sys
import zipfile
from random import Random

import numpy as np
import pytest
import torch
from hypothesis import given

from tests.oracle import late_boards
from tictactoe import Board, Rules, make_agent
from tictactoe.learning.model_files import SHIPPED
from tictactoe.runtime.files import write_atomically
from tictactoe.text import fixed, percent, short, signed

NUMBERS = [[1, 0, 0], [0, -1, 0], [0, 0, 0]]


@pytest.mark.parametrize(
    "grid",
    [
        [["X", None, None], [None, "O", None], [None, None, None]],
        (("x", "", " "), (".", "o", "-"), (0, 0, 0)),
        list("X   O    "),
        ["X..", ".O.", "..."],
        ["X  ", " O ", "   "],
        ["X", 2, 3, 4, "O", 6, 7, 8, 9],
        list("X234O6789"),
        NUMBERS,
        [1, 0, 0, 0, 2, 0, 0, 0, 0],
        np.array(NUMBERS),
        np.array(NUMBERS, float).ravel(),
        list(np.array(NUMBERS, np.int8)),
        np.array([list("X.."), list(".O."), list("...")]),
        torch.tensor(NUMBERS),
    ],
    ids=range(14),
)
def test_a_board_as_a_program_holds_it(grid):
    assert Board.parse(grid) == Board().play(1).play(5)


@given(late_boards())
def test_rows_are_the_marks_and_read_back(board):
    assert [mark for row in board.rows for mark in row] == list(board)
    assert {len(row) for row in board.rows} == {board.rules.columns}
    assert Board.parse(board.rows, board.rules, board.to_move) == board
    assert Board.parse(list(board), board.rules, board.to_move) == board


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        ([], "has 0 items"),
        ([[0] * 4] * 4, "pass its rules"),
        ([[0, 0, 0], [0, 0], [0, 0, 0]], "row 2 needs 3"),
        ([1, -1, 2, 1, 0, 0, 0, 0, 0], "both -1 and 2"),
        ([True, *[None] * 8], "square 1 holds True"),
        ([0, 0, 7, *[0] * 6], "square 3 holds 7"),
        ([1, 1, *[0] * 7], "cannot arise"),
        ({1: "X"}, "or a list of rows"),
    ],
)
def test_a_grid_that_is_no_board(grid, cause):
    with pytest.raises(ValueError, match=cause):
        Board.parse(grid)


def test_a_single_column_is_read_either_way():
    rules = Rules.in_a_row(3, 1, 3)
    assert Board.parse([[1], [0], [0]], rules) == Board.parse(["X", None, ""], rules)


@pytest.mark.parametrize("kind", ["dqn", "alphazero"])
def test_overwritten_bytes_are_reported_or_change_nothing(tmp_path, kind):
    data, rng, path = (SHIPPED / f"{kind}.pt").read_bytes(), Random(0), tmp_path / "net.pt"
    with zipfile.ZipFile(SHIPPED / f"{kind}.pt") as archive:
        weights = max(archive.infolist(), key=lambda part: part.file_size).header_offset + 200
    right, refused = make_agent(kind).q_values(Board()), []
    for at in [weights, 0, len(data) - 8, *rng.sample(range(len(data) - 8), 40)]:
        path.write_bytes(data[:at] + b"\x01\x02\x03\x04" + data[at + 4 :])
        try:
            assert make_agent(f"{kind}:{path}").q_values(Board()) == right
        except ValueError as error:
            assert "damaged" in str(error)
            refused.append(at)
    assert weights in refused


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_saving_keeps_a_files_mode_and_a_link(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    write_atomically(link, "new")
    assert link.is_symlink() and (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o600)


def test_numba_works_with_nowhere_to_keep_its_cache():
    script = """
import numba.core.caching as caching

def refuse(self):
    raise PermissionError

caching._CacheLocator.ensure_cache_path = refuse
from tictactoe import Board, make_agent
print(make_agent("mcts-fast:3000", 0)(Board.parse("XX./OO./...")))
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "3\n", result.stderr


def test_a_half_is_never_rounded_away():
    assert (short(0.125), fixed(0.125), signed(-12.25), percent(0.125)) == (
        "0.125",
        "0.125",
        "−12.25",
        "12.5%",
    )
    assert (short(2 / 3), fixed(0.5), signed(1000), signed(-0.0)) == ("0.67", "0.50", "+1,000", "0")
