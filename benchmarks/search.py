"""The board and the listed alpha-beta, against OpenSpiel's."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search

from benchmarks.measuring import Result, best_seconds, ratio
from tictactoe import Board, Rules, make_agent
from tictactoe.search import alphabeta


def _walk(board: Board, depth: int) -> int:
    if depth == 0 or board.outcome is not None:
        return 1
    return sum(_walk(board.play(move), depth - 1) for move in board.moves)


def _their_walk(state: Any, depth: int) -> int:
    if depth == 0 or state.is_terminal():
        return 1
    return sum(_their_walk(state.child(move), depth - 1) for move in state.legal_actions())


def run() -> Iterator[Result]:
    game = pyspiel.load_game("tic_tac_toe")
    # A small game keeps its positions. New rules have none yet.
    ours, first, theirs = best_seconds(
        lambda: alphabeta(Board()),
        lambda: alphabeta(Board(Rules.in_a_row())),
        lambda: alpha_beta_search(game),
        rounds=15,
    )
    what = "Listed alpha-beta on the empty board, against OpenSpiel's Python `alpha_beta_search`"
    yield ratio(what, ours, theirs, 2.5)
    yield ratio("The same, as the first search of a program", first, theirs, 1.5)

    start, state = (
        Board(Rules.connect_four()),
        pyspiel.load_game("connect_four").new_initial_state(),
    )
    ours, theirs = best_seconds(lambda: _walk(start, 5), lambda: _their_walk(state, 5), rounds=25)
    what = "Walking Connect Four five plies deep, against OpenSpiel's C++ states"
    yield ratio(what, ours, theirs, 0.8)

    board = Board(Rules.in_a_row(4, 4, 4))
    (seconds,) = best_seconds(lambda: make_agent("alphabeta:10")(board), rounds=2)
    yield Result(
        "The first move of `alphabeta:10` on 4×4", f"{seconds:.1f} s", "under 10 s", seconds < 10
    )
