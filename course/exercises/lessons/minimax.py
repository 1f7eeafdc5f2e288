"""Lesson 02: backing up by hand, max and min, negamax, the best move, and quick wins."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from math import inf
from typing import Any

from course.exercises.comparing import AnyOf, agrees, alone, boards, compare
from course.exercises.evidence import with_replies, written
from course.exercises.exercise import Bug, Exercise, Mistake
from course.exercises.lessons.game import MISSING_DRAWS, PLAYING_ON
from course.exercises.trial import Trial
from tictactoe.errors import is_number
from tictactoe.game import Board, NumberTree, positions
from tictactoe.judging import solve
from tictactoe.search import full
from tictactoe.words import listed

TREE = NumberTree([[[4, 7], [9, 2]], [[6, 1], [3, 5]]])


def back_up() -> dict[str, int]:
    """Max takes the larger number below, and Min the smaller."""
    return {"A": 7, "B": 7, "C": 5, "D": 7, "E": 9, "F": 6, "G": 5}


WRONG_CHOOSER = Bug(
    "choosing for the wrong player",
    "A node that points up is Max's and takes the largest value. One that points down is Min's"
    " and takes the smallest.",
)


def _for_max(node: NumberTree) -> float:
    return full.max_value(node) if node.to_move == "Max" else full.min_value(node)


def _examine_back_up(trial: Trial) -> str:
    answer = trial()
    if not isinstance(answer, dict):
        raise trial.mistake(f'returned {written(answer)}, not a dict such as {{"A": 1, "B": 2}}')
    values = {str(name).upper(): value for name, value in answer.items()}
    nodes = [node for node in positions(TREE) if node.name]
    if missing := [node.name for node in nodes if node.name not in values]:
        raise Mistake(f"Give a value for {listed(missing)} too.")
    for node in reversed(nodes):
        below, got = [_for_max(node.play(move)) for move in node.moves], values[node.name]
        if not agrees(got, _for_max(node)):
            raise Mistake(
                f"Look again at {node.name}, where you have {written(got)}."
                f" {node.to_move} chooses there, between {listed(below)}.",
                WRONG_CHOOSER if got in below else None,
            )
    return "All seven values are right. Max can be sure of 7, though the tree holds a 9."


BACK_UP = Exercise(
    "back_up",
    _examine_back_up,
    (back_up,),
    (
        "Start at the bottom. D is Max's, so it takes the larger of its two leaves.",
        "Once D and E have values, forget their leaves. B is Min's, and chooses between those two.",
    ),
    (WRONG_CHOOSER,),
    TREE,
)


@dataclass(frozen=True)
class Negamax:
    """Negamax with every part open to a mistake."""

    ended: Callable[[Any], object] = lambda state: state.outcome is not None
    score: Callable[[Any], Any] = lambda state: state.outcome
    sign: int = -1
    pick: Callable[[Iterable[float]], float] = max
    start: tuple[float, ...] = ()
    most_moves: int = 9

    def __call__(self, state: Any) -> Any:
        if self.ended(state):
            return self.score(state)
        values = [self.sign * self(state.play(move)) for move in state.moves[: self.most_moves]]
        return self.pick([*self.start, *values])

    def both_ways(self) -> tuple[Negamax, ...]:
        """As `max(...)` of nothing raises, and as a loop returns its starting value."""
        return self, *(replace(self, start=(start,)) for start in (-inf, -2, -1))


NO_MINUS = Bug(
    "a missing minus sign",
    "The next state's value belongs to the opponent, who moves there. Yours is minus that.",
)
STARTS_AT_ZERO = Bug(
    "best value started at 0",
    "If every move loses, the best is below 0. Start from a value worse than any real one, such"
    " as `-inf` (or `inf` for Min).",
)
FIRST_MOVE_ONLY = Bug(
    "returning inside the loop", "Only the first move is tried. Return after the loop."
)
MISSES_DRAWS = Negamax(ended=lambda state: state.outcome)
PLAYS_ON = Negamax(ended=lambda state: not state.empties)


def _x_side(board: Board) -> int:
    return solve(board) if board.to_move == "X" else -solve(board)


NEGAMAX_BUGS = (
    MISSING_DRAWS.like(*MISSES_DRAWS.both_ways()),
    PLAYING_ON.like(*PLAYS_ON.both_ways()),
    NO_MINUS.like(Negamax(sign=1)),
    STARTS_AT_ZERO.like(Negamax(start=(0,))),
    FIRST_MOVE_ONLY.like(Negamax(most_moves=1)),
    Bug(
        "the outcome is negated",
        "`state.outcome` already belongs to the player who would move next. Return it as it is.",
        (Negamax(score=lambda state: -state.outcome),),
    ),
    Bug(
        "taking the worst move",
        "Negate each value first, and then take the largest. `-max(...)` is not `max(-...)`.",
        (Negamax(pick=min),),
    ),
    Bug(
        "values from X's side",
        "Here a value belongs to whoever is about to move, so O's wins count +1 on O's turn.",
        (_x_side, Negamax(score=_x_side)),
    ),
)
VALUE_BELOW = "its value for the player to move there"


def _examine_negamax(trial: Trial) -> str:
    cases = alone(boards(7, unlike=True))
    compare(trial, cases, solve, NEGAMAX_BUGS, with_replies(solve, VALUE_BELOW))
    return f"It is right in {len(cases)} different positions, with X or O to move."


NEGAMAX = Exercise(
    "negamax",
    _examine_negamax,
    (full.negamax,),
    (
        "A finished state needs no search: `state.outcome` is its value for the player to move.",
        "`my_negamax(state.play(move))` is how good that move leaves things for the opponent."
        " How good is it for you?",
        "Return the largest of `-my_negamax(state.play(move))` over `state.moves`.",
    ),
    NEGAMAX_BUGS,
)


def _min_value(
    leaf_signs: tuple[int, int] = (1, -1),
    picks: tuple[Any, Any] = (max, min),
    next_turn: tuple[int, int] = (1, 0),
    starts: tuple[tuple[float, ...], ...] = ((), ()),
    ended: Callable[[Any], object] = lambda state: state.outcome is not None,
    most_moves: tuple[int, int] = (9, 9),
) -> Callable[[Board], Any]:
    """Each pair has Max's part and then Min's."""

    def value(state: Board, turn: int = 1) -> Any:
        if ended(state):
            return leaf_signs[turn] * (state.outcome or 0)
        below = [value(state.play(m), next_turn[turn]) for m in state.moves[: most_moves[turn]]]
        return picks[turn]([*starts[turn], *below])

    return value


_LOOPS = ((), ()), ((-inf,), (inf,))
MIN_BUGS = (
    MISSING_DRAWS.like(*(_min_value(ended=MISSES_DRAWS.ended, starts=s) for s in _LOOPS)),
    PLAYING_ON.like(*(_min_value(ended=PLAYS_ON.ended, starts=s) for s in _LOOPS)),
    Bug(
        "an outcome has the wrong sign",
        "On Min's turn, `state.outcome` is Min's result. Both functions report Max's, so Min's"
        " must negate it. Max's must not.",
        tuple(_min_value(leaf_signs=signs) for signs in ((1, 1), (-1, -1), (-1, 1))),
    ),
    Bug(
        "Min helps Max",
        "Values are Max's, so Min wants the smallest.",
        (_min_value(picks=(max, max)), _min_value(picks=(min, max))),
    ),
    Bug(
        "the same player moves twice",
        "After Min's move it is Max's turn, so each function calls the other one.",
        tuple(_min_value(next_turn=turns) for turns in ((1, 1), (0, 0), (0, 1))),
    ),
    STARTS_AT_ZERO.like(*(_min_value(starts=s) for s in (((0,), (0,)), ((), (0,)), ((0,), ())))),
    FIRST_MOVE_ONLY.like(*(_min_value(most_moves=most) for most in ((1, 1), (9, 1), (1, 9)))),
)


def _examine_min_value(trial: Trial) -> str:
    cases = alone(board for board in boards(6, unlike=True) if board.to_move == "O")
    compare(trial, cases, _x_side, MIN_BUGS, with_replies(_x_side, "its value for X, who is Max"))
    return f"It is right in {len(cases)} different positions with O, as Min, to move."


MIN_VALUE = Exercise(
    "min_value",
    _examine_min_value,
    (full.max_value, full.min_value),
    (
        "`my_max_value` is the listing above, but calling `my_min_value`. Write that first.",
        "`my_min_value` is its mirror image. It takes the `min`, and it calls `my_max_value`.",
        "On Min's turn, `state.outcome` is Min's result. You must report Max's: negate it.",
    ),
    MIN_BUGS,
)


def optimal_moves(board: Board, sign: int = -1) -> list[int]:
    values = {move: sign * solve(board.play(move)) for move in board.moves}
    return [move for move in values if values[move] == max(values.values())]


def _move_from_zero(board: Board) -> AnyOf:
    return AnyOf(optimal_moves(board) if solve(board) > 0 else [None])


BEST_MOVE_BUGS = (
    NO_MINUS.like(lambda board: AnyOf(optimal_moves(board, 1))),
    Bug(
        "returning the value, not the move",
        "Keep track of which move had the best value, and return that square.",
        (solve, lambda board: -solve(board)),
    ),
    STARTS_AT_ZERO.like(_move_from_zero),
    Bug(
        "no move when every move loses",
        "A loss is not greater than -1, so none is chosen. Start the best value at `-inf`.",
        (lambda board: AnyOf(optimal_moves(board) if solve(board) >= 0 else [None]),),
    ),
    Bug(
        "returning a place in the list, not the move",
        "`index` says where the best value stands. The move is at that place in `state.moves`.",
        (lambda board: AnyOf([board.moves.index(move) for move in optimal_moves(board)]),),
    ),
)


def _examine_best_move(trial: Trial) -> str:
    cases = alone(board for board in boards(7, unlike=True) if board.moves)
    draw = with_replies(solve, VALUE_BELOW)
    compare(trial, cases, lambda board: AnyOf(optimal_moves(board)), BEST_MOVE_BUGS, draw)
    return f"It finds a best move in {len(cases)} different positions."


BEST_MOVE = Exercise(
    "best_move",
    _examine_best_move,
    (full.best_move,),
    (
        "The value of a move, for you, is `-negamax(state.play(move))`.",
        "You want the move with the largest such value, and not the value itself."
        " `max(moves, key=...)` does that, and so does a loop that remembers the best so far.",
    ),
    BEST_MOVE_BUGS,
)


def _scored(score: Callable[[Any], float]) -> Negamax:
    return Negamax(score=score)


def _signed_by_turn(plus: str, draw: int) -> Negamax:
    def score(board: Board) -> float:
        size = 1 + board.empties if board.winner else draw
        return size if board.to_move == plus else -size

    return _scored(score)


def _bonus_at_top_only(board: Board) -> float:
    return solve(board) if board.outcome is None else full.quick_negamax(board)


QUICK_BUGS = (
    MISSING_DRAWS.like(*replace(MISSES_DRAWS, score=full.quick_negamax).both_ways()),
    NO_MINUS.like(Negamax(score=full.quick_negamax, sign=1)),
    Bug(
        "quick wins signed by whose turn it is, not by who won",
        "The sign comes from `board.outcome` alone, whether X or O is to move.",
        tuple(_signed_by_turn(mark, draw) for mark in "XO" for draw in (0, 1)),
    ),
    Bug(
        "a win on the last square counts as a draw",
        "With no square left, `outcome * empties` is 0. Multiply by one more than that.",
        (_scored(lambda board: board.outcome * board.empties),),
    ),
    Bug(
        "the bonus is added, not multiplied",
        "Adding the empty squares makes a quick loss look good. Scale the outcome, so that its"
        " sign is kept.",
        (
            _scored(lambda board: board.outcome + board.empties),
            _scored(lambda board: board.outcome + board.empties + 1),
        ),
    ),
    Bug(
        "best value started at -1",
        "A quick loss now scores below -1. Start from `-inf`.",
        tuple(Negamax(score=full.quick_negamax, start=(start,)) for start in (-1, -2)),
    ),
    Bug(
        "all wins still count the same",
        "Scale the outcome by `board.empties` (`board.moves` is empty once the game is over), and"
        " check that your function calls itself, not the plain `negamax`.",
        (solve, _bonus_at_top_only),
    ),
)


def _ranks_alike(pairs: set[tuple[float, Any]]) -> bool:
    """Whether another scale, such as 10 less the marks, keeps every comparison and every sign."""
    if not all(is_number(got) and (got > 0, got < 0) == (v > 0, v < 0) for v, got in pairs):
        return False
    ordered = sorted(pairs)
    return all(a < b and x < y for (a, x), (b, y) in zip(ordered, ordered[1:], strict=False))


def _examine_quick(trial: Trial) -> str:
    cases, reference = alone(boards(6, unlike=True)), cache(full.quick_negamax)
    results = [(reference(*case), trial.attempt(*case)) for case in cases]
    if not (all(is_number(got) for _, got in results) and _ranks_alike(set(results))):
        compare(trial, cases, reference, QUICK_BUGS, with_replies(reference, VALUE_BELOW))
    return f"It prefers quick wins and slow losses in {len(cases)} different positions."


QUICK = Exercise(
    "quick_negamax",
    _examine_quick,
    (full.quick_negamax,),
    (
        "Copy your negamax. Only the line for finished games changes, and the name it calls.",
        "`board.empties` is large after a quick game. Scale `board.outcome` by it, in such a way"
        " that a win on the very last square is still worth 1.",
    ),
    QUICK_BUGS,
)
