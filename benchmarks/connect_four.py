"""The Connect Four solver beside BitBully, and the `solver` agent. It needs the `bitbully` extra.

CONNECT_FOUR_SETS may name a folder of Pascal Pons's test sets, as NAME.txt. They are tried
after the report card's positions.
"""

from __future__ import annotations

import os
import resource
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from bitbully import bitbully_core

from benchmarks.measuring import Result
from tictactoe import Board, make_agent, play_game, solve
from tictactoe.agents.base import Player
from tictactoe.fast.connect_four import shared_prover
from tictactoe.judging.connect_four_card import PHASES, stored_positions

TIMED = ("middle-medium", "begin-medium", "begin-hard", "early", "middle")
GAMES = 60


def _sign(score: int) -> int:
    return (score > 0) - (score < 0)


def _sets() -> dict[str, dict[str, int]]:
    sets = {
        phase: {c: max(v.values()) for c, v in stored_positions().items() if len(c) in marks}
        for phase, marks in PHASES.items()
    }
    # BitBully needs several seconds for each of these.
    sets["early"] = dict(list(sets["early"].items())[5::10])
    for path in sorted(Path(os.environ.get("CONNECT_FOUR_SETS", os.devnull)).glob("*.txt")):
        lines = map(str.split, path.read_text(encoding="utf-8").splitlines())
        sets[path.stem] = {columns: _sign(int(score)) for columns, score in lines}
    return sets


def _side_by_side(positions: dict[str, int], peer: Any) -> tuple[int, float, float]:
    """How many both got right, and their seconds. Each position starts from empty tables."""
    right, ours, theirs = 0, 0.0, 0.0
    for columns, value in positions.items():
        board, their_board = Board.from_columns(columns), bitbully_core.BoardCore()
        for column in columns:
            their_board.play(int(column) - 1)
        shared_prover().forget()
        began = time.perf_counter()
        found = solve(board)
        ours += time.perf_counter() - began
        peer.resetTranspositionTable()
        began = time.perf_counter()
        score = peer.negamax(their_board, -1, 1, 0)
        theirs += time.perf_counter() - began
        right += found == _sign(score) == value
    return right, ours, theirs


def _varied(rival: Player, rng: Random, board: Board) -> Any:
    return rng.choice(board.moves) if board.empties > 35 else rival(board)


def _solver_games(seat: int) -> tuple[list[str | None], list[float]]:
    solver, replies, winners = make_agent("solver"), list[float](), []
    solver.require_suited(Board.from_columns(""))

    def timed(board: Board) -> Any:
        began = time.perf_counter()
        move = solver(board)
        replies.append(time.perf_counter() - began)
        return move

    for seed in range(GAMES):
        solver.new_game(seed)
        rival = make_agent(("random", "alphabeta:4", "mcts-fast:20000")[seed % 3], seed)

        seats: list[Player] = [timed, partial(_varied, rival, Random(seed))]
        winners.append(play_game(seats[seat], seats[1 - seat], Board.from_columns("")).end.winner)
    return winners, replies


def run() -> Iterator[Result]:
    solve(Board.from_columns("4444443333"))
    solve(Board.from_columns(""))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    yield Result("Peak memory, after the empty board", f"{peak:,.0f} MB", "under 1 GB", peak < 1000)

    peer = bitbully_core.BitBullyCore()
    for name, positions in (_sets() | {"the empty board": {"": 1}}).items():
        right, ours, theirs = _side_by_side(positions, peer)
        most = 0.4 if "" in positions else 1 if name in TIMED else None
        each = [f"{seconds / len(positions) * 1000:,.2f} ms" for seconds in (ours, theirs)]
        yield Result(
            f"{name}: values, and mean time against BitBully",
            f"{right} of {len(positions)}, {ours / theirs:.2f}× ({' against '.join(each)})",
            "all right" + f", at most {most}×" * bool(most),
            right == len(positions) and ours <= (most or 1000) * theirs,
        )

    for seat, mark in enumerate("XO"):
        winners, replies = _solver_games(seat)
        won, slowest = winners.count(mark), max(replies)
        yield Result(
            f"`solver` as {mark}, with three or four random replies and then three kinds of rival",
            f"won {won} of {GAMES}, slowest reply {slowest:.1f} s",
            "" if seat else "all, within 3 s",
            bool(seat) or (won == GAMES and slowest < 3),
        )
