"""Lesson 01: the winner test, counting games, and a rule player."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from course.exercises.comparing import AnyOf, alone, boards, compare
from course.exercises.evidence import with_replies
from course.exercises.exercise import Bug, Exercise, Mistake
from course.exercises.trial import Trial
from tictactoe.agents.simple import rule_player
from tictactoe.game import Board, positions, winner, winning_squares
from tictactoe.game.board import OTHER
from tictactoe.game.counting import count_games
from tictactoe.game.state import Wrapper

BORROWED = Bug("asking the board", "Work it out from `board.rules.lines` and `board[square]`.")


class _MarksOnly(Wrapper):
    def __init__(self, inner: Board) -> None:
        self.inner = inner

    def __getattr__(self, name: str) -> Any:
        if name in ("winner", "outcome", "winning_lines"):
            raise Mistake(f"`board.{name}` knows the answer already.", BORROWED)
        return getattr(self.inner, name)


def _first_filled(
    board: Board, lines: slice = slice(None), marks: str = "XO", empty: str | None = None
) -> str | None:
    for line in board.rules.lines[lines]:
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
        'Three dots are equal too. A line is won only if its marks are all "X" or all "O".',
        (partial(_first_filled, marks="XO.", empty="."), partial(_first_filled, marks="XO.")),
    ),
    Bug(
        "giving up after the first line",
        "`return None` belongs after the loop. Inside it, only one line is ever looked at.",
        (
            partial(_first_filled, lines=slice(1)),
            partial(_first_filled, lines=slice(1), marks="XO.", empty="."),
        ),
    ),
    Bug(
        "only one player can win",
        "Look for three of either mark.",
        (partial(_first_filled, marks="X"), partial(_first_filled, marks="O")),
    ),
    Bug(
        "no line is ever found",
        "Compare the marks, `board[square]`, and not the squares' numbers. Marks are capitals.",
        (lambda board: None,),
    ),
    Bug(
        "only one square of the line is tested",
        '`a and b and c == "X"` compares only `c`. Write `a == b == c == "X"`.',
        (_by_last_square,),
    ),
    Bug("missing the diagonals", "`board.rules.lines` has all eight lines.", (_without_diagonals,)),
)


def _examine_winner(trial: Trial) -> str:
    # The emptiest boards are the easiest to read here, for there is no tree below them.
    compare(trial, alone(map(_MarksOnly, positions(Board()))), winner, WINNER_BUGS)
    return f"It is right in all {len(boards()):,} positions."


WINNER = Exercise(
    "winner",
    _examine_winner,
    (winner,),
    (
        "Loop over `board.rules.lines`. Each line is a tuple of three squares, such as (1, 2, 3).",
        "`[board[square] for square in line]` gives a line's marks. Which two lists mean a win?",
        "Return the mark as soon as a line is won. Return None only after the loop has ended.",
    ),
    (*WINNER_BUGS, BORROWED),
)


def _count(
    board: Board,
    ended: Callable[[Board], object] = lambda board: board.outcome is not None,
    leaf: int = 1,
    own: int = 0,
    most: int = 9,
) -> int:
    if ended(board):
        return leaf
    return own + sum(_count(board.play(m), ended, leaf, own, most) for m in board.moves[:most])


MISSING_DRAWS = Bug(
    "`if state.outcome:` misses draws",
    "A draw's outcome is 0, which `if` treats as false, just like None. Test `is not None`.",
)
PLAYING_ON = Bug(
    "playing on after a win",
    "A game also ends when someone wins, with squares still empty. Test `state.outcome`.",
)
COUNT_BUGS = (
    MISSING_DRAWS.like(partial(_count, ended=lambda board: board.outcome)),
    PLAYING_ON.like(partial(_count, ended=lambda board: not board.empties)),
    Bug(
        "a finished game counts as none",
        "From a finished position the game can go exactly one way: it is over. That counts 1.",
        (partial(_count, leaf=0),),
    ),
    Bug(
        "counting positions on the way",
        "Only the ends of games count. An unfinished position adds nothing of its own.",
        (partial(_count, own=1),),
    ),
    Bug(
        "returning inside the loop",
        "The first move's count is returned before the others are added. Return after the loop.",
        (partial(_count, most=1),),
    ),
)


def _examine_count(trial: Trial) -> str:
    cases, reference = alone(boards(7, unlike=True)), cache(count_games)
    compare(trial, cases, reference, COUNT_BUGS, with_replies(reference, "its number of games"))
    return f"It is right in {len(cases)} different positions."


COUNT_GAMES = Exercise(
    "count_games",
    _examine_count,
    (count_games,),
    (
        "Begin with the easy case. If `state.outcome is not None`, in how many ways can it go on?",
        "Otherwise each move leads to `state.play(move)`, a smaller problem of the same kind."
        " Trust your function to count that one.",
        "Add up `my_count_games(state.play(move))` over all of `state.moves`.",
    ),
    COUNT_BUGS,
)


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
    Bug(
        "blocking before winning",
        "If you can win now, the opponent's threat no longer matters. Look for a win first.",
        _rules("block win centre corner"),
    ),
    Bug(
        "always playing for one mark",
        "Your player may be X or O. It is `board.to_move`, and the opponent is the other one.",
        _rules("X O centre corner", "O X centre corner"),
    ),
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
        "Take the centre or a corner only if it is in `board.moves`.",
        (_on_taken_squares,),
    ),
)


def _examine_rules(trial: Trial) -> str:
    cases = alone(board for board in positions(Board()) if board.moves)
    compare(trial, cases, _by_rules, RULE_BUGS)
    return f"It follows the five rules in all {len(cases):,} unfinished positions."


RULE_PLAYER = Exercise(
    "rule_player",
    _examine_rules,
    (rule_player,),
    (
        "You are `board.to_move`. `winning_squares(board, board.to_move)` lists your wins, and the"
        " same call with the other mark lists the squares to block.",
        "Go through the rules in order, and return as soon as one offers a square. An empty list"
        " counts as false in an `if`.",
        "The last three rules are one loop over `[5, 1, 3, 7, 9, 2, 4, 6, 8]`: return the first"
        " square that is in `board.moves`.",
    ),
    RULE_BUGS,
)
