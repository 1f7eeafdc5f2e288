"""Learning with a neural network. Only this package needs PyTorch."""

from tictactoe.runtime.libraries import missing

try:
    import torch  # noqa: F401
except ImportError as error:
    raise missing("torch", "neural networks need") from error

from tictactoe.game.with_checks import with_checks
from tictactoe.neural.alphazero import AlphaZero
from tictactoe.neural.alphazero_agent import AlphaZeroAgent
from tictactoe.neural.dqn import (
    Batch,
    ReplayBuffer,
    batch_of,
    deep_q_learning,
    encode,
    make_network,
    masked_target,
    training_step,
)
from tictactoe.neural.dqn_agent import NetworkAgent
from tictactoe.neural.dqn_trainer import DQN, tending_torch

deep_q_learning = with_checks(deep_q_learning, within=tending_torch)

__all__ = [
    "DQN",
    "AlphaZero",
    "AlphaZeroAgent",
    "Batch",
    "NetworkAgent",
    "ReplayBuffer",
    "batch_of",
    "deep_q_learning",
    "encode",
    "make_network",
    "masked_target",
    "training_step",
]
