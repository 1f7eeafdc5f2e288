"""Lesson 03: alpha-beta, by its values and by its work."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from math import inf
from typing import Any

from course.exercises.common.bugs import NO_MINUS, WRONG_WINDOW
from course.exercises.common.values import VALUE_BELOW, value_for_x
from course.exercises.comparing import Wanted, agrees, alone, boards, compare, outcome_of
from course.exercises.evidence import Case, with_replies, written
from course.exercises.mistakes import Bug, Function, Mistake, Waste
from course.exercises.other_forms import SHORTER_FORM, in_either_form
from course.exercises.trial import Trial
from course.exercises.visited_nodes import Visits, spy_on
from tictactoe.checks import further_parameters, is_number
from tictactoe.game import Board, NumberTree
from tictactoe.judging import solve
from tictactoe.search import count_nodes, trace
from tictactoe.search.alphabeta import alphabeta
from tictactoe.search.minimax import negamax
from tictactoe.text import listed
from tictactoe.tracing.comparing import first_departure
from tictactoe.tracing.conventions import WINDOW_NAMES
from tictactoe.tracing.outline import SearchOutline
from widgets.tree.scene import Scene

Window = Callable[[float, float], tuple[float, float]]


@dataclass(frozen=True)
class AlphaBeta:
    """Alpha-beta with every part open to a mistake."""

    window: Window = lambda alpha, beta: (-beta, -alpha)
    cuts: Callable[[float, float], bool] = lambda alpha, beta: alpha >= beta
    sign: int = -1
    raises_alpha: bool = True
    fail_hard: bool = False

    def __call__(self, state: Any, alpha: float = -inf, beta: float = inf) -> Any:
        if state.outcome is not None:
            return state.outcome
        best = alpha if self.fail_hard else -inf
        for move in state.moves:
            best = max(best, self.sign * self(state.play(move), *self.window(alpha, beta)))
            alpha = max(alpha, best) if self.raises_alpha else alpha
            if self.cuts(max(alpha, best), beta):
                break
        return best


def _styles(**mistake: Any) -> tuple[AlphaBeta, ...]:
    """One mistake, in each of the correct ways to write the rest."""
    styles = [AlphaBeta(), AlphaBeta(cuts=lambda a, b: a > b), AlphaBeta(fail_hard=True)]
    return tuple(replace(style, **mistake) for style in styles)


UNTURNED_WINDOW = WRONG_WINDOW.like(
    *_styles(window=lambda alpha, beta: (-alpha, -beta)),
    *_styles(window=lambda alpha, beta: (alpha, beta)),
    *_styles(window=lambda alpha, beta: (beta, alpha)),
)
VALUE_BUGS = (
    NO_MINUS.like(*_styles(sign=1)),
    UNTURNED_WINDOW,
)
CACHED_BOUND = Bug(
    "a bound cached as exact",
    "After a cut the value is only a bound, and holds only for that window. With a cache, a result"
    " also depends on the calls before it.",
)
NEVER_PRUNES = Bug(
    "never pruning",
    "A cut needs both an alpha that has risen, and a test of it against beta that ends the loop.",
    _styles(cuts=lambda a, b: False),
)
WORK_BUGS = (
    NEVER_PRUNES,
    Bug(
        "a fresh window for each child",
        "Without your alpha and beta, the child knows of no reason to stop.",
        _styles(window=lambda alpha, beta: (-inf, inf)),
    ),
    Bug(
        "alpha never rises",
        "Each move that is searched may raise what you are sure of, and the later children need"
        " to know.",
        _styles(raises_alpha=False),
    ),
    Bug(
        "half of the window is dropped",
        "A limit set far above can cause a cut far below.",
        _styles(window=lambda alpha, beta: (-inf, -alpha)),
    ),
    UNTURNED_WINDOW,
)
# Correct, though a child that returns the limit itself can then never cause a cut.
TIMID = AlphaBeta(cuts=lambda alpha, beta: alpha > beta, fail_hard=True)
TIMID_SOFT = AlphaBeta(cuts=lambda alpha, beta: alpha > beta)
CUT_ON_TIES = (
    "It prunes, but it misses the cuts where alpha equals beta, and tic-tac-toe is full of those."
    " The rule “Cut on `>=` rather than `>`”, for both players, visits several times fewer nodes."
)
MIDDLE = Board.parse("X../.O./..X")
WINDOWS = [(-1, 0), (0, 1), (-inf, 0), (0, inf), (-0.5, 0.5)]


@dataclass(frozen=True)
class WithinWindow(Wanted):
    """The value itself, or beyond the window any bound that lies between the two."""

    value: float
    alpha: float
    beta: float

    @property
    def limits(self) -> list[float]:
        return sorted((self.value, min(max(self.value, self.alpha), self.beta)))

    def allows(self, got: object) -> bool:
        return is_number(got) and self.limits[0] <= got <= self.limits[1]

    def __repr__(self) -> str:
        low, high = map(written, self.limits)
        return low if low == high else f"between {low} and {high}"


def _wanted(state: Any, alpha: float = -inf, beta: float = inf) -> WithinWindow:
    value = solve(state) if isinstance(state, Board) else negamax(state)
    return WithinWindow(value, alpha, beta)


@cache
def _trees() -> list[NumberTree]:
    """No two leaves tie, so `>` and `>=` cut alike. All lie where a board's values do."""
    rng = random.Random(3)

    def grow(shape: list[int], leaves: list[int]) -> Any:
        return [grow(shape[1:], leaves) for _ in range(shape[0])] if shape else leaves.pop() / 100

    shapes = [[2, 2, 2]] * 6 + [[3, 3, 2]] * 6 + [[2] * 5] * 10 + [[2] * 6] * 10 + [[3] * 4] * 8
    return [NumberTree(grow(shape, rng.sample(range(-99, 100), 81))) for shape in shapes]


def _wanted_for_x(board: Board, alpha: float = -inf, beta: float = inf) -> WithinWindow:
    return WithinWindow(value_for_x(board), alpha, beta)


def _check_values(trial: Trial, cases: list[Case], is_for_x: bool) -> None:
    wanted: Function = _wanted_for_x if is_for_x else _wanted
    below = (value_for_x, "its value for X") if is_for_x else (solve, VALUE_BELOW)
    try:
        compare(trial, cases, wanted, () if is_for_x else VALUE_BUGS, with_replies(*below))
    except Mistake as mistake:
        trial.explaining()
        # A spy equals no other state, so it gets past any cache.
        fresh = (agrees(trial.attempt(spy_on(c[0])[0], *c[1:]), wanted(*c)) for c in cases)
        if not mistake.bug and all(fresh):
            mistake.bug = CACHED_BOUND
        raise


def _visits(search: Function, state: Any, window: Case = (), like: Visits | None = None) -> Visits:
    spy, visits = spy_on(state, like)
    outcome_of(search, (spy, *window))
    return visits


def _works_like(trial: Trial, versions: tuple[Function, ...], windows: list[Case]) -> bool:
    def is_alike(version: Function, tree: NumberTree, window: Case) -> bool:
        theirs = _visits(trial, tree, window)
        return _visits(version, tree, window, theirs).seen == theirs.seen

    runs = [(tree, window) for tree in _trees()[::3] for window in windows]
    return any(all(is_alike(version, *run) for run in runs) for version in versions)


def _wasteful(trial: Trial, bug: Bug | None) -> Mistake:
    """The smallest board on which the function does more than it need, with its own tree."""
    for board in boards(6, unlike=True):
        theirs = _visits(trial, board)
        needed = _visits(alphabeta, board, like=theirs)
        if len(theirs.seen) > len(needed.seen):
            found = trace(trial.function, board)
            scene = Scene(SearchOutline(found), first_departure(found, alphabeta), "alpha-beta")
            message = (
                f"The values are right, but the work is not. On `{board!r}` your function visits"
                f" {len(theirs.seen)} nodes, and {len(needed.seen)} are enough."
            )
            return Waste(message, bug, scene.still())
    return Waste("The values are right, but your function searches branches it could prune.", bug)


def _is_eager(theirs: Visits, state: Any) -> bool:
    """Opened nodes only: a move order may fairly glance at the leaves."""
    return len(theirs.opened) <= len(_visits(alphabeta, state, like=theirs).opened)


def _check_tree(trial: Trial, tree: NumberTree, windows: list[Case]) -> bool:
    """Whether it makes every cut. A waste of work that is no mere timidity is a Mistake."""
    if _is_eager(_visits(trial, tree), tree):
        return True
    if _works_like(trial, (TIMID,), windows):
        return False
    trial.explaining()
    named = (bug for bug in WORK_BUGS if _works_like(trial, bug.versions, windows))
    raise _wasteful(trial, next(named, None))


def _check_work(trial: Trial, windows: list[Case]) -> str:
    is_eager = all(trial.require(_check_tree, trial, tree, windows) for tree in _trees())
    cuts_on_ties = is_eager and _is_eager(_visits(trial, MIDDLE), MIDDLE)
    return "It makes every cut that it can." if cuts_on_ties else CUT_ON_TIES


def _check_work_on_boards(trial: Trial) -> str:
    for board in (MIDDLE, Board.parse(".X./.../..O")):
        theirs = _visits(trial, board)
        if len(theirs.seen) >= count_nodes(negamax, board):
            raise _wasteful(trial, NEVER_PRUNES)
        # Boards are full of ties, so only a cut that needs no tie can be asked for.
        soft, hard = (set(_visits(s, board, like=theirs).opened) for s in (TIMID_SOFT, TIMID))
        opened = set(theirs.opened)
        if not (_is_eager(theirs, board) or opened <= soft or opened == hard):
            raise _wasteful(trial, None)
    return "It prunes. It works only on boards, so it cannot be drawn on a number tree."


def _window_names(search: Function) -> tuple[str, ...]:
    """By the usual names, or else as neighbours whose defaults are opposite. Or none."""
    defaults = {p.name: p.default for p in further_parameters(search)}
    pairs = [pair for pair in WINDOW_NAMES if set(pair) <= set(defaults)]
    numbers = [(name, value) for name, value in defaults.items() if is_number(value)]
    pairs += [(a, b) for (a, low), (b, high) in pairwise(numbers) if -low == high > 0]
    return pairs[0] if pairs else ()


def examine(trial: Trial) -> str:
    further = further_parameters(trial.function)
    if needed := [f"`{p.name}`" for p in further if p.default is p.empty]:
        raise Mistake(
            "The check calls your function with a state alone, so its other arguments need"
            " defaults. A window begins as `-inf` and `inf`."
            f" There is no default for {listed(needed)}."
        )
    window = _window_names(trial.function)
    with in_either_form(trial, names=window) as is_for_x:
        praise = _examine_form(trial, bool(window), is_for_x)
    return f"{praise} {SHORTER_FORM}" if is_for_x else praise


def _examine_form(trial: Trial, takes_window: bool, is_for_x: bool) -> str:
    cases = alone(boards(7, unlike=True))
    _check_values(trial, cases, is_for_x)
    if takes_window:
        windowed = [(board, *window) for board in boards(4, unlike=True) for window in WINDOWS]
        _check_values(trial, windowed + cases, is_for_x)
    praise = f"Its values are right in {len(cases)} different positions."
    if not agrees(trial.attempt(spy_on(NumberTree([0.25, 0.5]))[0]), 0.5):
        return f"{praise} {_check_work_on_boards(trial)}"
    compare(
        trial, [(spy_on(tree)[0],) for tree in _trees()], _wanted, () if is_for_x else VALUE_BUGS
    )
    return f"{praise} {_check_work(trial, [(), (-0.305, 0.105)] if takes_window else [()])}"


SOLUTION = (alphabeta,)
HINTS = (
    "Start from negamax written as a loop: `best = -inf`, then for each move get its value and"
    " keep the best. Check that first. Only the pruning is left to add.",
    "After each move, raise `alpha` to `best` if that is higher. Then, if `alpha >= beta`,"
    " `break`.",
    "The child is the opponent, for whom every number has the other sign, and whose floor is"
    " your ceiling: `-my_alphabeta(state.play(move), -beta, -alpha)`.",
)
