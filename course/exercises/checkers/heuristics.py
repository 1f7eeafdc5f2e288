"""Lesson 04: searches that cannot see the end, or that play against chance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from math import inf
from statistics import fmean

from course.exercises.checkers.minimax import twins
from course.exercises.checkers.shared import MOVES_TWICE, NO_MINUS, OUTCOME_SIGN, WRONG_WINDOW
from course.exercises.comparing import agrees, alone, boards, compare
from course.exercises.evidence import written
from course.exercises.exercise import exercise
from course.exercises.mistakes import Bug, Function, Mistake
from course.exercises.other_forms import SHORTER_FORM, in_either_form, turned_for_x
from course.exercises.trial import Trial
from tictactoe.game import Board, Rules
from tictactoe.game.board import OTHER
from tictactoe.game.size import tree_size
from tictactoe.judging import play_game, solve
from tictactoe.search import count_nodes
from tictactoe.search.depth_limited import depth_limited
from tictactoe.search.expectimax import chance_value, expectimax
from tictactoe.search.heuristics import WEIGHTS, open_lines, squash
from tictactoe.search.iterative_deepening import deepen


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
        partial(_lines, counts=lambda own, other: own),
    ),
    Bug(
        "the opponent's lines are not subtracted",
        "Their open lines are as bad for you as yours are good.",
        partial(_lines, signs=(1, 0)),
        partial(_lines, signs=(1, 1)),
    ),
    Bug(
        "scoring for the wrong player",
        "Like any value, the score belongs to `board.to_move`, whether that is X or O.",
        partial(_lines, me="X"),
        partial(_lines, me="O"),
        partial(_lines, signs=(-1, 1)),
    ),
    Bug(
        "weights off by one",
        "Lists count from 0, so a line with one mark is worth `weights[0]`.",
        partial(_lines, shift=0),
    ),
    Bug(
        "empty lines are counted",
        "A line with no marks favours nobody, and `weights[-1]` is the last weight.",
        partial(_with_empty_lines, sign=1),
        partial(_with_empty_lines, sign=-1),
    ),
)


@exercise(
    open_lines,
    "For each line in `board.rules.lines`, count your marks on it and the opponent's."
    " A list has `.count(mark)`.",
    "If only you have marks there, add `weights[mine - 1]`. If only they do, subtract theirs.",
    by_results=True,
)
def examine_open_lines(trial: Trial) -> str:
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


@dataclass(frozen=True)
class _Limited:
    stops_at: int = 0
    step: int = 1
    guess: Callable[[float], float] = squash
    horizon_first: bool = False
    sign: int = -1
    window: Function = lambda alpha, beta: (-inf, inf)

    def __call__(
        self, state: Board, depth: int, heuristic: Function, alpha: float = -inf, beta: float = inf
    ) -> float:
        at_horizon = depth == self.stops_at
        if state.outcome is not None and not (at_horizon and self.horizon_first):
            return state.outcome
        if at_horizon:
            return self.guess(heuristic(state))
        best = -inf
        for after in map(state.play, state.moves):
            value = self(after, depth - self.step, heuristic, *self.window(alpha, beta))
            best = max(best, self.sign * value)
            if (alpha := max(alpha, best)) >= beta:
                break
        return best


LIMIT_BUGS = (
    Bug(
        "depth off by one",
        "Depth 0 means “guess now, and play no move”. Depth 1 tries each move, and then guesses.",
        _Limited(stops_at=-1),
        _Limited(stops_at=1),
        lambda s, d, h: _Limited()(s, max(0, d - 1), h),
    ),
    Bug("the depth never shrinks", "Each move uses up one ply of the depth.", _Limited(step=0)),
    Bug(
        "a guess can outrank a win",
        "A win is 1, and a raw score can be larger. `squash` keeps a guess inside that.",
        _Limited(guess=lambda score: score),
    ),
    Bug(
        "guessing about a finished game",
        "A fact beats a guess, even at depth 0.",
        _Limited(horizon_first=True),
    ),
    Bug(
        "the guess is negated",
        "The heuristic already scores for the player about to move.",
        _Limited(guess=lambda score: -squash(score)),
    ),
)
NEGAMAX_BUGS = (
    *LIMIT_BUGS,
    WRONG_WINDOW.like(_Limited(window=lambda alpha, beta: (-alpha, -beta))),
    NO_MINUS.like(_Limited(sign=1)),
)
BUGS_FOR_X = tuple(bug.like(*map(turned_for_x, bug.versions)) for bug in LIMIT_BUGS)


def centre_only(board: Board) -> float:
    return {board.to_move: 4, ".": 0}.get(board[5], -4)


@exercise(
    depth_limited,
    "Copy your alpha-beta. After the test for a finished game, add a second way to stop.",
    "If `depth == 0`, return `squash(heuristic(state))`.",
    "The call for each move passes `depth - 1, heuristic, -beta, -alpha`.",
)
def examine_depth_limited(trial: Trial) -> str:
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


STARTS_WRONG = Bug("not starting at depth 1", "Depth 1 always finishes, so there is always a move.")
NEVER_ENDS = Bug(
    "deepening past the end of the game",
    "No game lasts longer than `board.empties` more plies, so a deeper search finds nothing new.",
)
TRUSTS_UNFINISHED = Bug(
    "returning the unfinished search",
    "When `choose` gives None, the move from the depth before is the best that is known.",
)
IGNORES_CLOCK = Bug("the clock is ignored", "Once `choose` has given None, no time is left.")
ASKS_TWICE = Bug("searching twice", "The clock may run out the second time.")
STOPS_EARLY = Bug(
    "stopping with time to spare",
    "Each depth that finishes overrules those before it. The last is `board.empties` itself, which"
    " in Connect Four is more than the number of moves. A `range` stops one short of its end.",
)


def _choice(board: Board, depth: int) -> int:
    """It changes with the depth. Under gravity, as in real play, two depths in a row may agree."""
    changes = (min(depth, board.empties) - 1) // (2 if board.rules.gravity else 1)
    return board.moves[changes % len(board.moves)]


@dataclass
class _Clock:
    """A `choose` with time for so many plies."""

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
        if len(self.asked) > 200:
            raise Mistake("You go on searching after the time has run out.", IGNORES_CLOCK)
        if self.asked.count(depth) > 1:
            raise Mistake(f"You run the search of depth {depth} twice.", ASKS_TWICE)
        in_time = depth <= self.deepest or self.deepest >= board.empties
        return _choice(board, depth) if in_time else None

    def __repr__(self) -> str:
        return f"<a search that runs out of time after depth {self.deepest}>"


@exercise(
    deepen,
    "Loop over the depths from 1 to `board.empties`, calling `choose(board, depth)`.",
    "Keep the last answer that was not None in its own variable, and return that at the end.",
)
def examine_deepen(trial: Trial) -> str:
    for board in (Board.parse("XO./.X./..O"), Board(), Board(Rules.connect_four())):
        for deepest in range(1, board.empties + 1):
            got, wanted = trial(board, clock := _Clock(deepest)), _choice(board, deepest)
            if not agrees(got, wanted):
                told = f"the search of depth {deepest} chose {wanted}"
                if deepest not in clock.asked:
                    told = f"never asked for depth {deepest}, which has time to choose {wanted}"
                what = f"returned {written(got)}, but {told}"
                is_earlier = any(agrees(got, _choice(board, depth)) for depth in range(1, deepest))
                early = STOPS_EARLY if is_earlier else None
                raise trial.mistake(what, TRUSTS_UNFINISHED if got is None else early)
    praise = "It returns the deepest finished search, whenever the time runs out."
    if max(clock.asked) > board.empties:
        return f"{praise} It also asks for depths past the end of the game, which find nothing new."
    return praise


_expecting = partial(twins, picks=(max, fmean))
WRONG_SIGNS = [
    _expecting(leaves=leaves, signs=signs)
    for leaves, signs in product(product((1, -1), (1, -1)), repeat=2)
    if (leaves, signs) != ((1, -1), (1, 1))
]

EXPECTING_BUGS = (
    Bug(
        "the opponent still plays its best",
        "This opponent moves at random, so its turn is worth the average of its moves.",
        solve,
    ),
    Bug(
        "a sum, not an average",
        "An average is the sum divided by the number of moves.",
        _expecting(picks=(max, sum)),
    ),
    OUTCOME_SIGN.like(*WRONG_SIGNS),
    MOVES_TWICE.like(*(_expecting(next_turn=turns) for turns in ((0, 0), (1, 1), (0, 1)))),
    Bug(
        "you move at random too",
        "On your own turn you choose the best move. The two kinds of turn alternate.",
        _expecting(picks=(fmean, fmean)),
    ),
)


@exercise(
    expectimax,
    "Go back to `max_value` and `min_value` from lesson 02. `my_expectimax` is `max_value`.",
    "`my_chance_value` is `min_value` with an average in place of the `min`. It still negates"
    " the outcome.",
    helper=chance_value,
    by_results=True,
)
def examine_expectimax(trial: Trial) -> str:
    cases = alone(boards(7, unlike=True))
    compare(trial, cases, _expecting(), EXPECTING_BUGS)
    return f"It is right in {len(cases)} different positions."
