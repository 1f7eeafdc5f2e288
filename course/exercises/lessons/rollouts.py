"""Lesson 05: a rollout, flat Monte Carlo, and UCB1."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from math import inf, log, log2, log10, sqrt
from random import Random
from typing import Any

from course.exercises.comparing import Anything, agrees, boards, compare
from course.exercises.evidence import written
from course.exercises.exercise import Bug, Exercise, Mistake
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.sampling import flat_monte_carlo, random_play_score, rollout, ucb1
from tictactoe.sampling.history import Watched


@cache
def _winners(board: Board) -> frozenset[str | None]:
    """Everyone who can still win, and None if a draw is possible."""
    if board.outcome is not None:
        return frozenset([board.winner])
    return frozenset().union(*(_winners(board.play(move)) for move in board.moves))


def _is_settled(board: Board) -> bool:
    return len(_winners(board)) == 1


def _score_of(winner: str | None, board: Board) -> float:
    return 0.5 if winner is None else float(winner != board.to_move)


def _settled_score(board: Board, rng: object = None) -> float:
    return _score_of(next(iter(_winners(board))), board)


def _rescored(change: Callable[[float, Board], Any]) -> Callable[[Board, Random], Any]:
    return lambda board, rng: change(_settled_score(board), board)


def _past_a_draw(score: float, board: Board) -> float:
    return Random().choice([]) if score == 0.5 else score


WRONG_PLAYER = Bug(
    "crediting the wrong player",
    "The score is for the player who moved into `state`: the one who is not `state.to_move`.",
)
ROLLOUT_BUGS = (
    WRONG_PLAYER.like(
        _rescored(lambda score, _: 1 - score),
        _rescored(lambda score, board: score if board.to_move == "O" else 1 - score),
        _rescored(lambda score, board: score if board.to_move == "X" else 1 - score),
    ),
    Bug(
        "the score is for whoever moved last",
        "Note whose score you want before the loop, for `state` changes as the game goes on.",
        (
            _rescored(lambda s, _: s if s == 0.5 else 1),
            _rescored(lambda s, _: s if s == 0.5 else 0),
        ),
    ),
    Bug(
        "a draw scored as a win or a loss",
        "A draw is worth 0.5. Its `winner` is None, which equals neither player.",
        (_rescored(lambda s, _: float(s == 1)), _rescored(lambda s, _: float(s > 0))),
    ),
    Bug(
        "scores of 1, 0 and -1",
        "Here a win is 1, a draw 0.5 and a loss 0.",
        (_rescored(lambda s, _: 2 * s - 1), _rescored(lambda s, _: 1 - 2 * s)),
    ),
    Bug(
        "playing on after a draw",
        "A draw has no `winner`, and its outcome, 0, counts as false. The one safe test is"
        " `while state.outcome is None:`.",
        (_rescored(_past_a_draw),),
    ),
)
IGNORES_RNG = Bug(
    "chance from somewhere else",
    "Use the `rng` that you are given, as in `rng.choice(...)`, so that a seed repeats a run.",
)
NOT_RANDOM = Bug("the moves are not random", "Pick each with `rng.choice(state.moves)`.")


def check_playouts(trial: Trial) -> Counter[int]:
    """Scores must match the games really played. Returns how often each first move was chosen."""
    settled = [(board, Random(0)) for board in boards(unlike=True) if _is_settled(board)]
    compare(trial, settled, _settled_score, ROLLOUT_BUGS)

    def played(board: Board, seed: int) -> tuple[int, ...]:
        ends: list[Watched] = []
        score = trial(Watched(board, ends), Random(seed))
        if not ends:
            raise trial.mistake("did not play the game to its end")
        if not agrees(score, wanted := _score_of(ends[-1].winner, board)):
            moves = " ".join(map(str, ends[-1].route))
            what = f"played {moves} and returned {written(score)}, but that game scores {wanted:g}"
            raise trial.mistake(what, WRONG_PLAYER if agrees(score, 1 - wanted) else None)
        return ends[-1].route

    games = [played(Board(), seed) for seed in range(900)]
    if games[:20] != [played(Board(), seed) for seed in range(20)]:
        raise Mistake("With the same seed, your function plays different games.", IGNORES_RNG)
    if len(set(games)) < 100:
        raise Mistake(f"900 seeds gave only {len(set(games))} different games.", NOT_RANDOM)
    for seed in range(50):
        played(Board().play(1), seed)
    return Counter(game[0] for game in games)


def _examine_rollout(trial: Trial) -> str:
    openings = check_playouts(trial)
    for square in Board().moves:
        if not 50 <= openings[square] <= 150:
            message = f"Of 900 games, {openings[square]} began on square {square}, not about 100."
            raise Mistake(message, NOT_RANDOM)
    return "Its games are random and repeatable, and each score matches the game that it played."


ROLLOUT_HINTS = (
    "Before any move, note who the score is for: the player who is not `state.to_move`.",
    "While `state.outcome is None`, replace `state` with `state.play(rng.choice(state.moves))`.",
    "Then look at `state.winner`. It is your player, or the other one, or None for a draw.",
)
ROLLOUT = Exercise(
    "rollout", _examine_rollout, (rollout,), ROLLOUT_HINTS, (*ROLLOUT_BUGS, IGNORES_RNG, NOT_RANDOM)
)


def _means(board: Board, rollouts: int, rng: Random) -> dict[int, float]:
    return {move: _settled_score(board.play(move)) for move in board.moves}


def _from_the_top(board: Board, rollouts: int, rng: Random) -> dict[int, Any]:
    return dict.fromkeys(board.moves, _settled_score(board) if _is_settled(board) else Anything())


FLAT_BUGS = (
    Bug(
        "crediting the wrong player",
        "`rollout(state.play(move), rng)` already scores for you, who made the move.",
        (lambda *case: {move: 1 - mean for move, mean in _means(*case).items()},),
    ),
    Bug(
        "the move is never played",
        "Roll out from `state.play(move)`, not from `state`.",
        (_from_the_top,),
    ),
    Bug(
        "the total runs on from move to move",
        "Start each move's total at 0, inside the loop over the moves.",
        (lambda *case: dict(zip(case[0].moves, accumulate(_means(*case).values()), strict=True)),),
    ),
    Bug(
        "a list in place of a dict",
        "Return a dict, so that each mean is filed under its move.",
        (lambda *case: list(_means(*case).values()),),
    ),
    Bug(
        "a total, not a mean",
        "Divide each move's total by `rollouts`.",
        (lambda *case: {move: mean * case[1] for move, mean in _means(*case).items()},),
    ),
)
ONE_GAME = Bug(
    "the wrong number of games", "Call `rollout` exactly `rollouts` times for each move."
)


def _examine_flat(trial: Trial) -> str:
    forced = [
        (board, 5, Random(0))
        for board in boards(unlike=True)
        if board.moves and all(_is_settled(board.play(move)) for move in board.moves)
    ]
    compare(trial, forced, _means, FLAT_BUGS)
    if not set(trial(Board(), 1, Random(0)).values()) <= {0, 0.5, 1}:
        raise trial.mistake("gave a mean that no single game can have", ONE_GAME)
    means = trial(Board(), 400, Random(0))
    for move in Board().moves:
        # Over five standard errors, so that no honest answer fails by chance.
        if abs(means[move] - (exact := float(random_play_score(Board().play(move))))) > 0.13:
            what = f"gave square {move} a mean of {means[move]:.2f}, far from the true {exact:.2f}"
            raise trial.mistake(what, ONE_GAME)
    return "Its means are exact where the result is forced, and near the truth where it is not."


FLAT = Exercise(
    "flat_monte_carlo",
    _examine_flat,
    (flat_monte_carlo,),
    (
        "Two loops: one over `state.moves`, and inside it one that runs `rollouts` times.",
        "Add up `rollout(state.play(move), rng)`, divide by `rollouts`, and file it under `move`.",
    ),
    (*FLAT_BUGS, ONE_GAME),
)


def _ucb(formula: Callable[[float, int, int, float], float]) -> tuple[Callable[..., float], ...]:
    """With the unvisited case handled, and with it forgotten."""
    return lambda t, n, whole, c: formula(t, n, whole, c) if n else inf, formula


UCB_BUGS = (
    Bug(
        "an arm that never paid counts as untried",
        "It is `visits` that tells whether an arm has been tried, not `total`.",
        (lambda t, n, whole, c: ucb1(t, n, whole, c) if t else inf,),
    ),
    Bug(
        "untried arms not first",
        "An arm with no visits has no mean, and must be tried before any other. Return `inf`.",
        (
            lambda t, n, whole, c: t / n + c * sqrt(log(whole) / n),
            lambda t, n, whole, c: ucb1(t, n, whole, c) if n else 0,
            lambda t, n, whole, c: ucb1(t, n, whole, c) if n else 1,
            lambda t, n, whole, c: ucb1(t, n, whole, c) if n else -inf,
        ),
    ),
    Bug(
        "parent's and child's visits swapped in UCB1",
        "The logarithm takes `all_visits`, and it is divided by this arm's own `visits`.",
        _ucb(lambda t, n, whole, c: t / n + c * sqrt(log(n) / whole)),
    ),
    Bug(
        "the mean is wrong",
        "The first term is `total / visits`.",
        _ucb(lambda t, n, whole, c: t + c * sqrt(log(whole) / n))
        + _ucb(lambda t, n, whole, c: t / whole + c * sqrt(log(whole) / n)),
    ),
    Bug(
        "a bracket in the wrong place",
        "The bonus is `c * sqrt(log(all_visits) / visits)`: log, then divide, then root.",
        _ucb(lambda t, n, whole, c: t / n + c * sqrt(log(whole / n)))
        + _ucb(lambda t, n, whole, c: t / n + c * sqrt(log(whole)) / n)
        + _ucb(lambda t, n, whole, c: t / n + c * log(whole) / n)
        + _ucb(lambda t, n, whole, c: t / n + sqrt(c * log(whole) / n)),
    ),
    Bug(
        "another logarithm",
        "ln is the natural logarithm, which Python calls `log`.",
        _ucb(lambda t, n, whole, c: t / n + c * sqrt(log10(whole) / n))
        + _ucb(lambda t, n, whole, c: t / n + c * sqrt(log2(whole) / n)),
    ),
    Bug(
        "c is ignored",
        "Multiply the bonus by the `c` that you are given.",
        _ucb(lambda t, n, whole, c: ucb1(t, n, whole))
        + _ucb(lambda t, n, whole, c: ucb1(t, n, whole, 1)),
    ),
)


def _examine_ucb1(trial: Trial) -> str:
    tallies = [(3, 4, 10), (1, 1, 3), (0, 2, 9), (40.5, 70, 100), (1, 1, 1), (0, 0, 5), (0, 0, 0)]
    cases = [(*tally, c) for tally in tallies for c in (1, 2, 0.5, 0)]
    compare(trial, cases, ucb1, UCB_BUGS)
    return f"It is right in {len(cases)} cases, untried arms included."


UCB1 = Exercise(
    "ucb1",
    _examine_ucb1,
    (ucb1,),
    (
        "Deal with `visits == 0` first, before anything divides by it.",
        "The mean is `total / visits`. `sqrt` and `log` are imported at the top of the lesson.",
    ),
    UCB_BUGS,
)
