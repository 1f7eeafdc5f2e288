"""Lesson 04: a heuristic, a depth limit, iterative deepening, and expectimax."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from math import inf
from typing import Any

from course.exercises.comparing import alone, boards, compare
from course.exercises.evidence import written
from course.exercises.exercise import Bug, Exercise, Mistake
from course.exercises.lessons.alphabeta import WRONG_WINDOW
from course.exercises.lessons.game import MISSING_DRAWS
from course.exercises.lessons.minimax import NO_MINUS
from course.exercises.trial import Trial
from tictactoe.game import Board, Rules
from tictactoe.game.board import OTHER
from tictactoe.game.size import tree_size
from tictactoe.judging import play_game, solve
from tictactoe.search import count_nodes, expectation, limited
from tictactoe.search.heuristics import WEIGHTS, open_lines, squash


def _lines(
    board: Board,
    weights: Sequence[float] = WEIGHTS,
    me: str | None = None,
    signs: tuple[int, int] = (1, -1),
    counts: Callable[[int, int], object] = lambda own, other: own and not other,
    shift: int = -1,
) -> float:
    score, me = 0.0, me or board.to_move
    for line in board.rules.lines:
        marks = [board[square] for square in line]
        for mark, sign in zip((me, OTHER[me]), signs, strict=True):
            if counts(marks.count(mark), marks.count(OTHER[mark])):
                score += sign * weights[marks.count(mark) + shift]
    return score


def _with_empty_lines(board: Board, weights: Sequence[float], sign: int) -> float:
    empty = sum(all(board[square] == "." for square in line) for line in board.rules.lines)
    return open_lines(board, weights) + sign * empty * weights[-1]


LINE_BUGS = (
    Bug(
        "blocked lines are counted",
        "A line that holds both marks can never be won, so it is worth nothing to either side.",
        (partial(_lines, counts=lambda own, other: own),),
    ),
    Bug(
        "the opponent's lines are not subtracted",
        "Their open lines are as bad for you as yours are good.",
        (partial(_lines, signs=(1, 0)), partial(_lines, signs=(1, 1))),
    ),
    Bug(
        "scoring for the wrong player",
        "Like any value, the score belongs to `board.to_move`, whether that is X or O.",
        (partial(_lines, me="X"), partial(_lines, me="O"), partial(_lines, signs=(-1, 1))),
    ),
    Bug(
        "weights off by one",
        "Lists count from 0, so a line with one mark is worth `weights[0]`.",
        (partial(_lines, shift=0),),
    ),
    Bug(
        "empty lines are counted",
        "A line with no marks favours nobody. Skip it, or `weights[-1]` will be added.",
        (partial(_with_empty_lines, sign=1), partial(_with_empty_lines, sign=-1)),
    ),
    Bug(
        "the weights are ignored",
        "Look each line's worth up in `weights`, so that the sliders can change it.",
        (lambda board, weights: open_lines(board), lambda board, _: open_lines(board, range(1, 9))),
    ),
)


def _examine_lines(trial: Trial) -> str:
    small = sorted((b for b in boards(unlike=True) if b.moves), key=lambda board: -board.empties)
    large = [
        board
        for rules in (Rules.in_a_row(4, 4, 4), Rules.connect_four())
        for seed in range(3)
        for board in play_game("random", "random", Board(rules), seed).states[:-1]
    ]
    cases = [(board, weights) for board in small + large for weights in ((1, 3, 9), (2, 7, 50))]
    compare(trial, cases, open_lines, LINE_BUGS)
    return f"It is right on {len(small + large)} boards of three sizes, with two sets of weights."


OPEN_LINES = Exercise(
    "open_lines",
    _examine_lines,
    (open_lines,),
    (
        "For each line in `board.rules.lines`, count your marks on it and the opponent's."
        " A list has `.count(mark)`.",
        "If only you have marks there, add `weights[mine - 1]`. If only they do, subtract theirs.",
    ),
    LINE_BUGS,
)


@dataclass(frozen=True)
class _Limited:
    stops_at: int = 0
    step: int = 1
    guess: Callable[[float], float] = squash
    horizon_first: bool = False
    sign: int = -1
    ended: Callable[[Any], object] = lambda state: state.outcome is not None

    def __call__(self, state: Board, depth: int, heuristic: Callable[[Board], float]) -> Any:
        at_horizon = depth == self.stops_at
        if self.ended(state) and not (at_horizon and self.horizon_first):
            return state.outcome
        if at_horizon:
            return self.guess(heuristic(state))
        below = (self(state.play(move), depth - self.step, heuristic) for move in state.moves)
        return max((self.sign * value for value in below), default=float("-inf"))


def _with_unswapped_window(
    state: Board, depth: int, heuristic: Any, alpha: float = -inf, beta: float = inf
) -> float:
    if state.outcome is not None or depth == 0:
        return limited.depth_limited(state, 0, heuristic)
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
    Bug("the depth never shrinks", "Pass `depth - 1` down.", (_Limited(step=0),)),
    Bug(
        "a guess can outrank a win",
        "A win is 1, and a raw score can be larger. Put every guess through `squash`.",
        (_Limited(guess=lambda score: score),),
    ),
    Bug(
        "guessing about a finished game",
        "Test for the end of the game before you test the depth. A fact beats a guess.",
        (_Limited(horizon_first=True),),
    ),
    Bug(
        "the guess is negated",
        "The heuristic already scores for the player about to move. Return it as it is, squashed.",
        (_Limited(guess=lambda score: -squash(score)),),
    ),
    Bug(
        "the heuristic is ignored",
        "Call the `heuristic` that you are given. The check tries one besides `open_lines`.",
        (lambda state, depth, heuristic: _Limited()(state, depth, open_lines),),
    ),
    WRONG_WINDOW.like(_with_unswapped_window),
    NO_MINUS.like(_Limited(sign=1)),
    MISSING_DRAWS.like(_Limited(ended=lambda state: state.outcome)),
)


def centre_only(board: Board) -> float:
    return {board.to_move: 4, ".": 0}.get(board[5], -4)


def _examine_limit(trial: Trial) -> str:
    # An odd number of cases for each board, so that any sample of them has every depth.
    kinds = [*((depth, open_lines) for depth in range(4)), (2, centre_only)]
    cases = [(board, *kind) for board in boards(5, unlike=True)[::3] for kind in kinds]
    compare(trial, cases, _Limited(), LIMIT_BUGS)
    praise = f"It is right in {len(cases):,} cases, at depths 0 to 3 and with two heuristics."
    nodes = count_nodes(lambda board: trial(board, 3, open_lines), Board())
    if nodes > tree_size(Board(), 3)[0] - 1:
        return f"{praise} But it never prunes, so it is slow: pass the window down, and cut."
    return praise


DEPTH_LIMITED = Exercise(
    "depth_limited",
    _examine_limit,
    (limited.depth_limited,),
    (
        "Copy your alpha-beta. After the test for a finished game, add a second way to stop.",
        "If `depth == 0`, return `squash(heuristic(state))`.",
        "The call for each move passes `depth - 1, heuristic, -beta, -alpha`.",
    ),
    LIMIT_BUGS,
)

STARTS_WRONG = Bug("not starting at depth 1", "Depth 1 always finishes, so there is always a move.")
NEVER_ENDS = Bug(
    "deepening past the end of the game",
    "No game lasts longer than `board.empties` more plies. Stop there, even with time to spare.",
)
TRUSTS_UNFINISHED = Bug(
    "returning the unfinished search",
    "When `choose` gives None, fall back on the move from the depth before.",
)
ASKS_TWICE = Bug("searching twice", "The clock may run out the second time. Keep the first answer.")
STOPS_EARLY = Bug(
    "stopping with time to spare", "Keep going while `choose` answers, and keep its latest answer."
)


@dataclass
class _Clock:
    """A `choose` with time for so many plies. Each depth prefers another move."""

    deepest: int
    asked: list[int] = field(default_factory=list)

    def __call__(self, board: Board, depth: int) -> int | None:
        self.asked.append(depth)
        if self.asked[0] != 1:
            raise Mistake(f"Your first search has depth {written(depth)}.", STARTS_WRONG)
        if len(self.asked) > 200 and self.deepest >= board.empties:
            raise Mistake(
                f"With {board.empties} squares left, you ask for depth {depth}.", NEVER_ENDS
            )
        if self.asked.count(depth) > 1:
            raise Mistake(f"You run the search of depth {depth} twice.", ASKS_TWICE)
        in_time = depth <= self.deepest or self.deepest >= board.empties
        return board.moves[min(depth, board.empties) - 1] if in_time else None

    def __repr__(self) -> str:
        return f"<time for depth {self.deepest}>"


def _examine_deepen(trial: Trial) -> str:
    for board in (Board.parse("XO./.X./..O"), Board()):
        for deepest in range(1, board.empties + 1):
            got, wanted = trial(board, _Clock(deepest)), board.moves[deepest - 1]
            if got != wanted:
                what = f"returned {written(got)}, but the search of depth {deepest} chose {wanted}"
                early = STOPS_EARLY if got in board.moves[: deepest - 1] else None
                raise trial.mistake(what, TRUSTS_UNFINISHED if got is None else early)
    return "It returns the deepest finished search, whenever the time runs out."


DEEPEN = Exercise(
    "deepen",
    _examine_deepen,
    (limited.deepen,),
    (
        "Loop over the depths from 1 to `board.empties`, calling `choose(board, depth)`.",
        "Keep the last answer that was not None in its own variable, and return that at the end.",
    ),
    (STARTS_WRONG, NEVER_ENDS, TRUSTS_UNFINISHED, STOPS_EARLY, ASKS_TWICE),
)


def _mean(values: list[float]) -> float:
    return sum(values) / len(values)


def _expecting(
    mine: Any = max,
    theirs: Any = _mean,
    leaf: tuple[int, int] = (1, -1),
    signs: tuple[int, int] = (1, 1),
    next_turn: tuple[int, int] = (1, 0),
    ended: Callable[[Board], object] = lambda state: state.outcome is not None,
) -> Callable[[Board], float]:
    """Each pair has my part, and then the opponent's."""

    @cache
    def value(state: Board, turn: int = 0) -> float:
        if ended(state):
            return leaf[turn] * (state.outcome or 0)
        below = [signs[turn] * value(state.play(move), next_turn[turn]) for move in state.moves]
        return float((theirs if turn else mine)(below))

    return value


EXPECTING_BUGS = (
    Bug(
        "the opponent still plays its best",
        "This opponent moves at random, so take the average of its moves, not the worst for you.",
        (solve,),
    ),
    Bug("a sum, not an average", "Divide by the number of moves.", (_expecting(theirs=sum),)),
    Bug(
        "an outcome has the wrong sign",
        "Both functions report your result, so this is not negamax. The only minus sign is on"
        " `state.outcome` when it is the opponent's turn.",
        tuple(
            _expecting(leaf=leaf, signs=signs)
            for leaf in ((1, -1), (1, 1), (-1, -1), (-1, 1))
            for signs in ((1, 1), (-1, 1), (1, -1), (-1, -1))
        )[1:],
    ),
    Bug(
        "the same player moves twice",
        "The turns alternate, so each function calls the other one.",
        tuple(_expecting(next_turn=turns) for turns in ((0, 0), (1, 1), (0, 1))),
    ),
    MISSING_DRAWS.like(_expecting(ended=lambda state: state.outcome)),
    Bug(
        "you move at random too",
        "On your own turn you choose, so take the `max`, and have each function call the other.",
        (_expecting(mine=_mean),),
    ),
)


def _examine_expectimax(trial: Trial) -> str:
    cases = alone(boards(7, unlike=True))
    compare(trial, cases, _expecting(), EXPECTING_BUGS)
    return f"It is right in {len(cases)} different positions."


EXPECTIMAX = Exercise(
    "expectimax",
    _examine_expectimax,
    (expectation.chance_value, expectation.expectimax),
    (
        "Go back to `max_value` and `min_value` from lesson 02. `my_expectimax` is `max_value`.",
        "`my_chance_value` is `min_value` with an average in place of the `min`. It still negates"
        " the outcome.",
    ),
    EXPECTING_BUGS,
)
