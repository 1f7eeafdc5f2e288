"""Lesson 12: Nim as a state, an agent for it, and a hunt for planted bugs."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, reduce
from itertools import product
from operator import xor
from typing import Any

from course.exercises.comparing import AnyOf, alone, compare
from course.exercises.evidence import written
from course.exercises.exercise import Bug, Exercise, Mistake
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.game.nim import Nim
from tictactoe.judging import expose, solve

HEAPS = sorted([*product(range(4), repeat=3), (5,), (1, 6)], key=sum)

WRONG_MOVES = Bug(
    "moves are missing or extra", "From each heap, take from 1 stick up to all of it."
)
WRONG_OUTCOME = Bug(
    "the outcome is for the wrong player",
    "With no sticks left, the player to move has lost: -1. Until then it is None.",
)
CHANGES = Bug(
    "the state changes in place", "`play` must leave `self` alone, and return a new game."
)
WRONG_RESULT = Bug(
    "the new state is wrong",
    "Return a `MyNim`, whose `heaps` are a tuple with fewer sticks in one heap.",
)


def _examine_nim(trial: Trial) -> str:
    for heaps in HEAPS:
        game, right = trial(heaps), Nim(heaps)
        moves, outcome = (trial.attempt_with(getattr, game, name) for name in ("moves", "outcome"))
        if not isinstance(moves, list | tuple) or sorted(moves) != right.moves:
            raise Mistake(
                f"With heaps {heaps}, `moves` is {written(moves)}, not {right.moves}.", WRONG_MOVES
            )
        if outcome != right.outcome:
            told = f"With heaps {heaps}, `outcome` is {written(outcome)}, not {right.outcome}."
            raise Mistake(told, WRONG_OUTCOME)
        for move in right.moves:
            after, wanted = trial.attempt_with(game.play, move), right.play(move).heaps
            if game.heaps != heaps:
                raise Mistake(f"Playing {move} changed the heaps {heaps} themselves.", CHANGES)
            if type(after) is not type(game) or after.heaps != wanted:
                told = f"From {heaps}, {move} gives {written(after)}, not heaps {wanted}."
                raise Mistake(told, WRONG_RESULT)
    return f"Its moves, outcomes and next states are right in {len(HEAPS)} positions."


NIM = Exercise(
    "nim",
    _examine_nim,
    (Nim,),
    (
        "`moves` needs two loops: over `enumerate(self.heaps)`, and over `range(1, size + 1)`.",
        "In `play`, copy the heaps into a list, change one, and return `MyNim(tuple(heaps))`.",
    ),
    (WRONG_MOVES, WRONG_OUTCOME, CHANGES, WRONG_RESULT),
)


def nim_player(game: Any) -> Any:
    """Leave heaps whose exclusive or is 0. From those, every move loses."""
    for move in game.moves:
        total = 0
        for size in game.play(move).heaps:
            total ^= size
        if total == 0:
            return move
    return game.moves[0]


def _leaving(game: Nim, is_lost: Callable[[tuple[int, ...]], object]) -> AnyOf:
    return AnyOf([move for move in game.moves if is_lost(game.play(move).heaps)] or game.moves)


PLAYER_BUGS = (
    Bug(
        "leaving the opponent a win",
        "You want a move after which the player to move is lost.",
        (lambda game: _leaving(game, lambda heaps: reduce(xor, heaps)),),
    ),
    Bug(
        "no move in a lost position",
        "If no move wins, you must still play one.",
        (lambda game: _winning(game) if reduce(xor, game.heaps) else None,),
    ),
)


def _winning(game: Nim) -> AnyOf:
    return _leaving(game, lambda heaps: not reduce(xor, heaps))


def _examine_player(trial: Trial) -> str:
    games = [Nim(heaps) for heaps in [*HEAPS, (3, 4, 5), (1, 3, 5, 6)] if any(heaps)]
    compare(trial, alone(games), _winning, PLAYER_BUGS)
    return f"It wins every one of {len(games)} positions that can be won."


PLAYER = Exercise(
    "nim_player",
    _examine_player,
    (nim_player,),
    (
        "Any method will do. The simplest is lesson 02's best move, using `alphabeta`.",
        "For speed, there is a pattern. Print `a ^ b ^ c` for some lost positions (a, b, c).",
    ),
    PLAYER_BUGS,
)


def _planted(skips: Callable[[Board, int], bool]) -> Callable[[Board], float]:
    @cache
    def search(board: Board) -> float:
        moves = [move for move in board.moves if not skips(board, move)] or board.moves
        return max((-search(board.play(move)) for move in moves), default=board.outcome or 0)

    return search


SUSPECTS = {
    "Ash": _planted(lambda board, move: move == board.moves[-1]),
    "Birch": _planted(lambda board, move: False),
    "Cedar": _planted(lambda board, move: 5 in board.moves and move != 5),
    "Elm": _planted(lambda board, move: board.empties > 5 and move % 2 == 0),
}
ACQUITS = Bug("a bug is missed", "Some show only early in the game. Try every position.")
ACCUSES = Bug("a right answer is blamed", "Return a board only where `search` and `solve` differ.")
TOO_LARGE = Bug("a smaller case exists", "Try the fullest boards first: sort by `board.empties`.")


def _examine_expose(trial: Trial) -> str:
    for name, search in SUSPECTS.items():
        got, smallest = trial.attempt_with(trial.function, search), expose(search)
        if got is None and smallest:
            raise Mistake(f"You found nothing wrong with {name}, but it has a bug.", ACQUITS)
        if got is not None and not (isinstance(got, Board) and search(got) != solve(got)):
            raise Mistake(f"For {name} you returned {written(got)}, which shows no fault.", ACCUSES)
        if got is not None and smallest and got.empties > smallest.empties:
            told = f"{got.empties} empty squares, where {smallest.empties} are enough"
            raise Mistake(f"Your board for {name} has {told}.", TOO_LARGE)
    return "It exposes each faulty search on a smallest board, and clears the sound one."


EXPOSE = Exercise(
    "expose",
    _examine_expose,
    (expose,),
    (
        "`positions(Board())` lists them all. Compare `search(board)` with `solve(board)`.",
        "Sort them with `key=lambda board: board.empties`, and return the first that differs.",
    ),
    (ACQUITS, ACCUSES, TOO_LARGE),
    SUSPECTS,
)
