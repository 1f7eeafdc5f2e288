"""Choosing a move while learning, and learning from it. Lessons 07 and 08 list these."""

from __future__ import annotations

from random import Random
from typing import NamedTuple

from tictactoe.game.board import Board
from tictactoe.learning.table import QTable


class Step(NamedTuple):
    """One piece of experience."""

    board: Board
    move: int
    reward: float
    after: Board


def epsilon_greedy(table: QTable, board: Board, epsilon: float, rng: Random) -> int:
    """With chance epsilon any move, and otherwise one with the highest Q."""
    if rng.random() < epsilon:
        return rng.choice(board.moves)
    row = table.row(board)
    best = max(row.get(move, 0) for move in board.moves)
    return rng.choice([m for m in board.moves if row.get(m, 0) == best])


def least_tried(table: QTable, board: Board, rng: Random) -> int:
    """A move that has been tried least often here, however bad it looks."""
    visits = table.visits(board)
    fewest = min(visits.values())
    return rng.choice([move for move in visits if visits[move] == fewest])


def one_player_target(table: QTable, step: Step, gamma: float) -> float:
    """What the move now seems worth, when `step.after` is my turn again."""
    if step.after.outcome is not None:
        return step.reward
    row = table.row(step.after)
    best = max([row.get(move, 0) for move in step.after.moves])
    return step.reward + gamma * best


def two_player_target(table: QTable, step: Step, gamma: float) -> float:
    """What the move now seems worth, when `step.after` is the opponent's turn."""
    if step.after.outcome is not None:
        return step.reward
    row = table.row(step.after)
    best = max([row.get(move, 0) for move in step.after.moves])
    return step.reward - gamma * best


def q_update(old: float, target: float, alpha: float) -> float:
    """Go the share `alpha` of the way from the old Q-value to the target."""
    return old + alpha * (target - old)
