"""The parts of DQN. Lesson 09 lists them as they stand."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf
from random import Random
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from tictactoe.game.board import Board


def encode(board: Board) -> list[int]:
    """Three flags for each square (empty, X, O), and then whose turn it is."""
    numbers = []
    for square in board.rules.squares:
        numbers += [int(board[square] == mark) for mark in ".XO"]
    return [*numbers, 1 if board.to_move == "X" else -1]


def make_network(squares: int = 9, hidden: int = 64) -> nn.Sequential:
    """From an encoded board to one Q-value for each square."""
    return nn.Sequential(
        nn.Linear(3 * squares + 1, hidden),
        nn.ReLU(),
        nn.Linear(hidden, hidden),
        nn.ReLU(),
        nn.Linear(hidden, squares),
    )


class ReplayBuffer:
    """The latest `capacity` steps."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.steps: list[Any] = []
        self.added = 0

    def add(self, step: Any) -> None:
        if len(self.steps) < self.capacity:
            self.steps.append(step)
        else:
            self.steps[self.added % self.capacity] = step  # over the oldest
        self.added += 1

    def sample(self, size: int, rng: Random) -> list[Any]:
        return rng.choices(self.steps, k=size)


class Batch(NamedTuple):
    """B steps side by side."""

    boards: Tensor  # (B, 28) encoded
    moves: Tensor  # (B,) squares, counted from 0
    rewards: Tensor  # (B,)
    afters: Tensor  # (B, 28) the boards after those moves
    legal: Tensor  # (B, 9) True where a square of `afters` can be played
    done: Tensor  # (B,) True where the game is over


def batch_of(steps: Sequence[tuple[Board, int]]) -> Batch:
    """A batch made by hand from (board, move) pairs, with a reward of 1 for a win."""
    afters = [board.play(move) for board, move in steps]
    return Batch(
        torch.tensor([encode(board) for board, _ in steps], dtype=torch.float32),
        torch.tensor([move - 1 for _, move in steps]),
        torch.tensor([float(bool(after.winner)) for after in afters]),
        torch.tensor([encode(after) for after in afters], dtype=torch.float32),
        torch.tensor([[s in after.moves for s in after.rules.squares] for after in afters]),
        torch.tensor([after.outcome is not None for after in afters]),
    )


def masked_target(batch: Batch, next_q: Tensor, gamma: float) -> Tensor:
    """The two-player target for each step. `next_q` scores `batch.afters`."""
    best = next_q.masked_fill(~batch.legal, -inf).amax(dim=1)
    return batch.rewards - gamma * best.masked_fill(batch.done, 0)


Target = Callable[[Batch, Tensor, float], Tensor]


def training_step(
    network: nn.Module,
    frozen: nn.Module,
    optimiser: torch.optim.Optimizer,
    batch: Batch,
    gamma: float,
    target: Target = masked_target,
) -> float:
    """Nudge `network` towards the targets for one batch. Returns the loss."""
    with torch.no_grad():
        targets = target(batch, frozen(batch.afters), gamma)
    rows = torch.arange(len(batch.moves))
    guesses = network(batch.boards)[rows, batch.moves]
    loss = ((guesses - targets) ** 2).mean()
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    return float(loss.item())
