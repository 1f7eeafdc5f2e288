"""Learning with a neural network. Only this package needs PyTorch."""

try:
    import torch  # noqa: F401
except ImportError as error:
    raise ImportError(
        "neural networks need PyTorch, which is not installed here: run `pip install torch`."
        " It has no build for Intel Macs or for Windows on Arm, where everything else still works"
    ) from error

from tictactoe.neural.alphazero import AlphaZero
from tictactoe.neural.dqn import DQN
from tictactoe.neural.parts import (
    Batch,
    ReplayBuffer,
    batch_of,
    encode,
    make_network,
    masked_target,
    training_step,
)

__all__ = [
    "DQN",
    "AlphaZero",
    "Batch",
    "ReplayBuffer",
    "batch_of",
    "encode",
    "make_network",
    "masked_target",
    "training_step",
]
