"""Lesson 10: a table of bounds."""

from functools import cache
from itertools import product
from typing import Any

from course.exercises.comparing import boards
from course.exercises.evidence import written
from course.exercises.mistakes import Bug, Waste
from course.exercises.other_forms import misreading
from course.exercises.trial import Trial
from tictactoe.checks import is_number
from tictactoe.game import Board
from tictactoe.judging import solve
from tictactoe.search import count_nodes
from tictactoe.search.transposition import table_search

CACHED_BOUND = Bug(
    "a bound cached as exact",
    "After a cut the value is only a bound, and holds only for that window.",
)
MISREAD = Bug(
    "a bound is trusted too far",
    "An entry ends the search only if `lower >= beta`, or `upper <= alpha`, or the two are equal.",
)
NOT_STORED = Bug(
    "a result is not stored",
    "Every search leaves its bounds in the table, also one that ends in a cut.",
)
NOT_READ = Bug(
    "the table saves too little",
    "A table saves work only if it is read before the search, and shared with the children."
    " Whether a result is exact depends on the `alpha` that was given, not on a raised one.",
)
# In these a draw fails low, fails high, and is exact.
WINDOWS = [(0, 1), (-1, 0), (-1, 1)]
DRAW = Board.parse("X../.O./...")
_value = cache(solve)


def _check_entries(trial: Trial, table: dict[Any, Any]) -> None:
    for board, entry in table.items():
        if not (isinstance(board, Board) and isinstance(entry, tuple | list) and len(entry) == 2):
            raise trial.mistake(f"stored {written(entry)}, not a state's (lower, upper)")
        if not entry[0] <= _value(board) <= entry[1]:
            what = f"stored {written(entry)} for {board}, whose value is {_value(board)}"
            raise trial.mistake(what, CACHED_BOUND if entry[0] == entry[1] else None)


def _check(trial: Trial, board: Board, known: dict[Any, Any], alpha: int, beta: int) -> None:
    got, value = trial(board, table := dict(known), alpha, beta), _value(board)
    low, high = sorted((value, min(max(value, alpha), beta)))
    if not (is_number(got) and low <= got <= high):
        what = f"returned {written(got)}, but the value is {value}"
        mistake = trial.mistake(what, MISREAD if known else None)
        trial.explaining()
        trial.arguments = board, {}, -1, 1
        mistake.bug = misreading(trial) or mistake.bug
        raise mistake
    _check_entries(trial, table)


def _check_stored(trial: Trial, alpha: int, beta: int) -> None:
    trial(DRAW, table := dict[Any, Any](), alpha, beta)
    proved = (0 if alpha < 0 else -1, 0 if beta > 0 else 1)
    if DRAW not in table:
        raise trial.mistake("left no entry for that position", NOT_STORED)
    if table[DRAW][0] < proved[0] or table[DRAW][1] > proved[1]:
        raise trial.mistake(f"stored {written(table[DRAW])}, though it had proved {proved}")
    trial(DRAW, table := {DRAW: proved}, alpha, beta)
    # An answer may search an exact entry again. That costs little, and is no error.
    if len(table) > 1 and proved != (0, 0):
        raise Waste(trial.mistake(f"searched on, though its entry {proved} settles it").message)


def _check_work(trial: Trial) -> None:
    start = Board().play(1)
    nodes = count_nodes(lambda state: trial(state, {}), start)
    if nodes > 1.5 * (enough := count_nodes(lambda state: table_search(state, {}), start)):
        told = f"On `{start!r}` it visits {nodes:,} nodes, and {enough} are enough."
        raise Waste(told, NOT_READ)


def examine(trial: Trial) -> str:
    for board in boards(6, unlike=True)[::2]:
        # A true entry that is only half of the answer must not mislead.
        halves = [{board: (min(_value(board), 0), 1)}, {board: (-1, max(_value(board), 0))}]
        for window, known in product(WINDOWS, [{}, *halves]):
            trial.require(_check, trial, board, known, *window)
    for window in WINDOWS:
        trial.require(_check_stored, trial, *window)
    trial.require(_check_work, trial)
    return "Every bound that it stores is true, and the table saves it work."


SOLUTION = (table_search,)
HINTS = (
    "After the test for a finished game, `lower, upper = table.get(state, (-1, 1))`. Return"
    " `lower` if it is `>= beta` or equals `upper`. Return `upper` if it is `<= alpha`.",
    "Search as in lesson 03, but leave `alpha` unchanged: pass `-max(alpha, best)` down.",
    "After the loop: if `best > alpha`, it is the new `lower`. If `best < beta`, it is the new"
    " `upper`. Both may hold.",
)
TRIES = 1200
