"""Lesson 01: the five-rule player."""

from collections.abc import Callable
from functools import partial

from course.exercises.common.bugs import BLOCKS_FIRST, ONE_MARK
from course.exercises.comparing import AnyOf, alone, boards_in_order, compare
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.agents.simple import rule_player
from tictactoe.game import Board, winning_squares
from tictactoe.game.board import OTHER


def _by_rules(board: Board, rules: str = "win block centre corner") -> AnyOf:
    squares = {
        "win": winning_squares(board, board.to_move),
        "block": winning_squares(board, OTHER[board.to_move]),
        "X": winning_squares(board, "X"),
        "O": winning_squares(board, "O"),
        "centre": [5],
        "corner": [1, 3, 7, 9],
    }
    for rule in rules.split():
        if allowed := [square for square in squares[rule] if square in board.moves]:
            return AnyOf(allowed)
    return AnyOf(board.moves)


def _rules(*orders: str) -> tuple[Callable[[Board], AnyOf], ...]:
    return tuple(partial(_by_rules, rules=order) for order in orders)


def _on_taken_squares(board: Board) -> AnyOf:
    """Right wherever it is legal, but it may also name a taken centre or corner."""
    return AnyOf([*_by_rules(board).options, *(s for s in (5, 1, 3, 7, 9) if board[s] != ".")])


RULE_BUGS = (
    BLOCKS_FIRST.like(*_rules("block win centre corner")),
    ONE_MARK.like(*_rules("X O centre corner", "O X centre corner")),
    Bug(
        "never blocking",
        "The squares to block are the opponent's `winning_squares`.",
        _rules("win centre corner"),
    ),
    Bug(
        "corners before the centre",
        "The centre is on four lines, and a corner on only three.",
        _rules("win block corner centre"),
    ),
    Bug(
        "playing a taken square",
        "The centre or a corner can be played only while it is in `board.moves`.",
        (_on_taken_squares,),
    ),
)


def examine(trial: Trial) -> str:
    cases = alone(board for board in boards_in_order() if board.moves)
    compare(trial, cases, _by_rules, RULE_BUGS)
    return f"It follows the five rules in all {len(cases):,} unfinished positions."


SOLUTION = (rule_player,)
HINTS = (
    "You are `board.to_move`. `winning_squares(board, board.to_move)` lists your wins, and the"
    " same call with the other mark lists the squares to block.",
    "Go through the rules in order, and return as soon as one offers a square. An empty list"
    " counts as false in an `if`.",
    "The last three rules are one loop over `[5, 1, 3, 7, 9, 2, 4, 6, 8]`: return the first"
    " square that is in `board.moves`.",
)
BY_RESULTS = True
