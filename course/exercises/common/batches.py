"""A batch of steps, and comparing tensors."""

from typing import Any

import torch
from torch import Tensor

from tictactoe.game import Board
from tictactoe.neural.dqn import Batch, batch_of


def sample_batch() -> Batch:
    """Two steps in mid game, a win, a draw and a late step."""
    steps = [("X../.O./...", 9), ("XO./.X./...", 9), ("XX./OO./...", 3), ("XOX/XOO/OX.", 9)]
    return batch_of([(Board.parse(text), move) for text, move in [*steps, ("XOX/.O./...", 8)]])


def same_tensor(got: Any, wanted: Any) -> bool:
    if not (isinstance(got, Tensor) and isinstance(wanted, Tensor) and got.shape == wanted.shape):
        return False
    return torch.allclose(got.double(), wanted.double(), atol=1e-5, equal_nan=True)
