"""Lesson 12: a perfect Nim player."""

from collections.abc import Callable
from functools import reduce
from itertools import product
from operator import xor
from typing import Any

from course.exercises.comparing import AnyOf, alone, compare
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.game.nim import Nim
from tictactoe.search.alphabeta import alphabeta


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
        "A winning move is one after which the player to move is lost.",
        (lambda game: _leaving(game, lambda heaps: reduce(xor, heaps)),),
    ),
    Bug(
        "no move in a lost position",
        "If no move wins, one must still be played.",
        (lambda game: _winning(game) if reduce(xor, game.heaps) else None,),
    ),
)


def _winning(game: Nim) -> AnyOf:
    return _leaving(game, lambda heaps: not reduce(xor, heaps))


def examine(trial: Trial) -> str:
    # Three heaps, as in the lesson, and few enough sticks for plain negamax.
    sizes = sorted([*product(range(4), repeat=3), (2, 3, 4), (0, 1, 6), (1, 4, 4)], key=sum)
    games = [Nim(heaps) for heaps in sizes if any(heaps)]
    compare(trial, alone(games), _winning, PLAYER_BUGS)
    return f"In {len(games)} positions, it finds a winning move wherever there is one."


SOLUTION = (nim_player,)
HINTS = (
    "Any method will do. The simplest is lesson 02's best move, using `alphabeta`.",
    "Or use the secret: after `a, b, c = game.play(move).heaps`, you want `a ^ b ^ c == 0`.",
)
MAY_USE = (alphabeta,)
BY_RESULTS = True
