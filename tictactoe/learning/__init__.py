"""Learning from games played, with a table. It needs only the standard library."""

from tictactoe.learning.planning import World, move_value, plan, sweep
from tictactoe.learning.qlearning import QLearning
from tictactoe.learning.settings import AlphaZeroSettings, DQNSettings, QSettings
from tictactoe.learning.table import QTable, shared_key
from tictactoe.learning.updates import (
    Step,
    epsilon_greedy,
    least_tried,
    one_player_target,
    q_update,
    two_player_target,
)

__all__ = [
    "AlphaZeroSettings",
    "DQNSettings",
    "QLearning",
    "QSettings",
    "QTable",
    "Step",
    "World",
    "epsilon_greedy",
    "least_tried",
    "move_value",
    "one_player_target",
    "plan",
    "q_update",
    "shared_key",
    "sweep",
    "two_player_target",
]
