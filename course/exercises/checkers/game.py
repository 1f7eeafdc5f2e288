"""Lesson 01: the rules of the game, and a player that follows five of its own."""

from functools import cache, partial
from typing import Any

from course.exercises.checkers.shared import BLOCKS_FIRST, ONE_MARK, with_replies
from course.exercises.comparing import AnyOf, alone, boards, boards_in_order, compare
from course.exercises.exercise import exercise
from course.exercises.mistakes import Bug, Mistake
from course.exercises.trial import Trial
from tictactoe.agents.simple import rule_player
from tictactoe.game import Board, winner, winning_squares
from tictactoe.game.board import OTHER
from tictactoe.game.counting import count_games
from tictactoe.game.state import Wrapper

BORROWED = Bug("asking the board", "The exercise is to work it out from the lines and the marks.")


class _MarksOnly(Wrapper):
    def __init__(self, inner: Board) -> None:
        self.inner = inner

    def __getattr__(self, name: str) -> Any:
        if name in ("winner", "outcome", "winning_lines"):
            raise Mistake(f"`board.{name}` knows the answer already.", BORROWED)
        return getattr(self.inner, name)


def _first_filled(board: Board, marks: str, empty: str | None = None) -> str | None:
    for line in board.rules.lines:
        found = {board[square] for square in line}
        if len(found) == 1 and found <= set(marks):
            return empty if found == {"."} else found.pop()
    return None


def _without_diagonals(board: Board) -> str | None:
    straight = [line for line in board.rules.lines if line not in ((1, 5, 9), (3, 5, 7))]
    return next((m for m in "XO" for line in straight if all(board[s] == m for s in line)), None)


def _by_last_square(board: Board) -> str | None:
    return next((board[line[-1]] for line in board.rules.lines if board[line[-1]] != "."), None)


WINNER_BUGS = (
    Bug(
        "three empty squares count as a line",
        'Three dots are equal too, but only three of "X" or of "O" win.',
        partial(_first_filled, marks="XO.", empty="."),
        partial(_first_filled, marks="XO."),
    ),
    Bug(
        "only one player can win",
        "Three of either mark win.",
        partial(_first_filled, marks="X"),
        partial(_first_filled, marks="O"),
    ),
    Bug(
        "no line is ever found",
        "A line holds the squares' numbers. The mark on one is `board[square]`, a capital letter.",
        lambda board: None,
    ),
    Bug(
        "only one square of the line is tested",
        'In Python, `a and b and c == "X"` compares only `c`.',
        _by_last_square,
    ),
    Bug("missing the diagonals", "`board.rules.lines` has all eight lines.", _without_diagonals),
)


@exercise(
    winner,
    "Loop over `board.rules.lines`. Each line is a tuple of three squares, such as (1, 2, 3).",
    "`[board[square] for square in line]` gives a line's marks. Which two lists mean a win?",
    "Return the mark as soon as a line is won. Return None only after the loop has ended.",
)
def examine_winner(trial: Trial) -> str:
    compare(trial, alone(map(_MarksOnly, boards_in_order())), winner, WINNER_BUGS)
    return f"It is right in all {len(boards()):,} positions."


def _count(board: Board, leaf: int = 1, own: int = 0) -> int:
    below = (_count(board.play(move), leaf, own) for move in board.moves)
    return own + sum(below) if board.moves else leaf


COUNT_BUGS = (
    Bug(
        "a finished game counts as none",
        "From a finished position the game can go exactly one way: it is over. That counts 1.",
        partial(_count, leaf=0),
    ),
    Bug(
        "counting positions on the way",
        "Only the ends of games count. An unfinished position adds nothing of its own.",
        partial(_count, own=1),
    ),
)


@exercise(
    count_games,
    "Begin with the easy case. If `state.outcome is not None`, in how many ways can it go on?",
    "Otherwise each move leads to `state.play(move)`, a smaller problem of the same kind."
    " Trust your function to count that one.",
    "Add up `my_count_games(state.play(move))` over all of `state.moves`.",
    by_results=True,
)
def examine_count_games(trial: Trial) -> str:
    cases, reference = alone(boards(7, unlike=True)), cache(count_games)
    compare(trial, cases, reference, COUNT_BUGS, with_replies(reference, "its number of games"))
    return f"It is right in {len(cases)} different positions."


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


def _on_taken_squares(board: Board) -> AnyOf:
    """Right wherever it is legal, but it may also name a taken centre or corner."""
    return AnyOf([*_by_rules(board).options, *(s for s in (5, 1, 3, 7, 9) if board[s] != ".")])


RULE_BUGS = (
    BLOCKS_FIRST.like(partial(_by_rules, rules="block win centre corner")),
    ONE_MARK.like(*(partial(_by_rules, rules=f"{two} centre corner") for two in ("X O", "O X"))),
    Bug(
        "never blocking",
        "The squares to block are the opponent's `winning_squares`.",
        partial(_by_rules, rules="win centre corner"),
    ),
    Bug(
        "corners before the centre",
        "The centre is on four lines, and a corner on only three.",
        partial(_by_rules, rules="win block corner centre"),
    ),
    Bug(
        "playing a taken square",
        "The centre or a corner can be played only while it is in `board.moves`.",
        _on_taken_squares,
    ),
)


@exercise(
    rule_player,
    "You are `board.to_move`. `winning_squares(board, board.to_move)` lists your wins, and the"
    " same call with the other mark lists the squares to block.",
    "Go through the rules in order, and return as soon as one offers a square. An empty list"
    " counts as false in an `if`.",
    "The last three rules are one loop over `[5, 1, 3, 7, 9, 2, 4, 6, 8]`: return the first"
    " square that is in `board.moves`.",
    by_results=True,
)
def examine_rule_player(trial: Trial) -> str:
    cases = alone(board for board in boards_in_order() if board.moves)
    compare(trial, cases, _by_rules, RULE_BUGS)
    return f"It follows the five rules in all {len(cases):,} unfinished positions."
