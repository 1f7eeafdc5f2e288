"""The listed alpha-beta against OpenSpiel's."""

from __future__ import annotations

from collections.abc import Iterator

import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search

from benchmarks.measuring import Result, best_seconds, ratio
from tictactoe import Board, Rules, make_agent
from tictactoe.search import alphabeta


def run() -> Iterator[Result]:
    game = pyspiel.load_game("tic_tac_toe")
    ours, theirs = best_seconds(
        lambda: alphabeta(Board()), lambda: alpha_beta_search(game), rounds=15
    )
    what = "Listed alpha-beta on the empty board, against OpenSpiel's Python `alpha_beta_search`"
    yield ratio(what, ours, theirs, 1.5)

    board = Board(Rules.in_a_row(4, 4, 4))
    (seconds,) = best_seconds(lambda: make_agent("alphabeta:10")(board), rounds=2)
    yield Result(
        "The first move of `alphabeta:10` on 4×4", f"{seconds:.1f} s", "under 10 s", seconds < 10
    )
