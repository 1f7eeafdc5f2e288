"""Lesson 04: alpha-beta with a horizon."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any

from course.exercises.common.bugs import NO_MINUS, WRONG_WINDOW
from course.exercises.comparing import boards, compare
from course.exercises.mistakes import Bug
from course.exercises.other_forms import SHORTER_FORM, in_either_form, turned_for_x
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.game.size import tree_size
from tictactoe.search import count_nodes
from tictactoe.search.depth_limited import depth_limited
from tictactoe.search.heuristics import open_lines, squash


@dataclass(frozen=True)
class _Limited:
    stops_at: int = 0
    step: int = 1
    guess: Callable[[float], float] = squash
    horizon_first: bool = False
    sign: int = -1

    def __call__(self, state: Board, depth: int, heuristic: Callable[[Board], float]) -> Any:
        at_horizon = depth == self.stops_at
        if state.outcome is not None and not (at_horizon and self.horizon_first):
            return state.outcome
        if at_horizon:
            return self.guess(heuristic(state))
        below = (self(state.play(move), depth - self.step, heuristic) for move in state.moves)
        return max((self.sign * value for value in below), default=float("-inf"))


def _with_unswapped_window(
    state: Board, depth: int, heuristic: Any, alpha: float = -inf, beta: float = inf
) -> float:
    if state.outcome is not None or depth == 0:
        return depth_limited(state, 0, heuristic)
    best = -inf
    for after in map(state.play, state.moves):
        best = max(best, -_with_unswapped_window(after, depth - 1, heuristic, -alpha, -beta))
        if (alpha := max(alpha, best)) >= beta:
            break
    return best


LIMIT_BUGS = (
    Bug(
        "depth off by one",
        "Depth 0 means “guess now, and play no move”. Depth 1 tries each move, and then guesses.",
        (
            _Limited(stops_at=-1),
            _Limited(stops_at=1),
            lambda s, d, h: _Limited()(s, max(0, d - 1), h),
        ),
    ),
    Bug("the depth never shrinks", "Each move uses up one ply of the depth.", (_Limited(step=0),)),
    Bug(
        "a guess can outrank a win",
        "A win is 1, and a raw score can be larger. `squash` keeps a guess inside that.",
        (_Limited(guess=lambda score: score),),
    ),
    Bug(
        "guessing about a finished game",
        "A fact beats a guess, even at depth 0.",
        (_Limited(horizon_first=True),),
    ),
    Bug(
        "the guess is negated",
        "The heuristic already scores for the player about to move.",
        (_Limited(guess=lambda score: -squash(score)),),
    ),
)
NEGAMAX_BUGS = (
    *LIMIT_BUGS,
    WRONG_WINDOW.like(_with_unswapped_window),
    NO_MINUS.like(_Limited(sign=1)),
)
BUGS_FOR_X = tuple(bug.like(*map(turned_for_x, bug.versions)) for bug in LIMIT_BUGS)


def centre_only(board: Board) -> float:
    return {board.to_move: 4, ".": 0}.get(board[5], -4)


def examine(trial: Trial) -> str:
    # An odd number of cases for each board, so that any sample of them has every depth.
    kinds = [*((depth, open_lines) for depth in range(4)), (2, centre_only)]
    cases = [(board, *kind) for board in boards(5, unlike=True)[::3] for kind in kinds]
    with in_either_form(trial, 2, open_lines) as is_for_x:
        if is_for_x:
            compare(trial, cases, turned_for_x(_Limited()), BUGS_FOR_X)
        else:
            compare(trial, cases, _Limited(), NEGAMAX_BUGS)
        nodes = count_nodes(lambda board: trial(board, 3, open_lines), Board())
    praise = f"It is right in {len(cases):,} cases, at depths 0 to 3 and with two heuristics."
    if nodes > tree_size(Board(), 3)[0] - 1:
        praise += " But at depth 3 it visits every node, where alpha-beta would prune."
    return f"{praise} {SHORTER_FORM}" if is_for_x else praise


SOLUTION = (depth_limited,)
HINTS = (
    "Copy your alpha-beta. After the test for a finished game, add a second way to stop.",
    "If `depth == 0`, return `squash(heuristic(state))`.",
    "The call for each move passes `depth - 1, heuristic, -beta, -alpha`.",
)
