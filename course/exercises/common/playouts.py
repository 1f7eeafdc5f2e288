"""Checking a function that plays random games, with no verdict left to luck."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from random import Random
from typing import Any

from course.exercises.common.bugs import IGNORES_RNG
from course.exercises.comparing import agrees, boards, compare
from course.exercises.evidence import written
from course.exercises.mistakes import Bug, Mistake
from course.exercises.trial import Trial
from tictactoe.game import Board, winning_squares
from tictactoe.game.wrappers import Watched
from tictactoe.tracing.mcts_history import where_it_ended


@cache
def _winners(board: Board, takes_wins: bool = False) -> frozenset[str | None]:
    """Everyone who can still win, and None if a draw is possible."""
    if board.outcome is not None:
        return frozenset([board.winner])
    if takes_wins and winning_squares(board, board.to_move):
        return frozenset([board.to_move])
    return frozenset().union(*(_winners(board.play(move), takes_wins) for move in board.moves))


def is_settled(board: Board) -> bool:
    return len(_winners(board)) == 1


def _score_of(winner: str | None, board: Board) -> float:
    return 0.5 if winner is None else float(winner != board.to_move)


def settled_score(board: Board, rng: object = None) -> float:
    return _score_of(next(iter(_winners(board))), board)


def _rescored(change: Callable[[float, Board], Any]) -> Callable[[Board, Random], Any]:
    return lambda board, rng: change(settled_score(board), board)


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
        "The score is for the player who moved into the first `state`, however the game goes on.",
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
)
NOT_RANDOM = Bug("the moves are not random", "Every legal move has the same chance, at every turn.")


def check_playouts(trial: Trial, takes_wins: bool = False) -> Counter[int]:
    """Scores must match the games really played. Returns how often each first move was chosen."""
    settled = [(board, Random(0)) for board in boards(unlike=True) if is_settled(board)]
    compare(trial, settled, settled_score, ROLLOUT_BUGS)

    def played(board: Board, seed: int) -> tuple[int, ...]:
        made: list[Watched] = []
        score = trial(Watched(board, made.append), Random(seed))
        # It may stop as soon as only one result is left.
        winner, *others = _winners((end := where_it_ended(made)).inner, takes_wins)
        if others:
            raise trial.mistake("did not play the game to its end")
        if not agrees(score, wanted := _score_of(winner, board)):
            moves = " ".join(map(str, end.route))
            what = f"played {moves} and returned {written(score)}, but that game scores {wanted:g}"
            raise trial.mistake(what, WRONG_PLAYER if agrees(score, 1 - wanted) else None)
        return end.route

    def check_chance() -> None:
        games = [played(Board(), seed) for seed in range(20)]
        if games != [played(Board(), seed) for seed in range(20)]:
            raise Mistake("With the same seed, your function plays different games.", IGNORES_RNG)
        if len(set(games)) < 10:
            raise Mistake(f"20 seeds gave only {len(set(games))} different games.", NOT_RANDOM)

    trial.require(check_chance)
    games = [trial.require(played, Board(), seed) for seed in range(900)]
    for seed in range(50):
        trial.require(played, Board().play(1), seed)
    return Counter(game[0] for game in games)


ROLLOUT_HINTS = (
    "Before any move, note who the score is for: the player who is not `state.to_move`.",
    "While `state.outcome is None`, replace `state` with `state.play(rng.choice(state.moves))`.",
    "Then look at `state.winner`. It is your player, or the other one, or None for a draw.",
)
