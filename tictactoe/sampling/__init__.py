"""Judging moves by random games: rollouts, bandits, and Monte Carlo tree search.

A score is 1 for a win, ½ for a draw and 0 for a loss, and belongs to the player who just moved.
"""

from tictactoe.entries import with_checks
from tictactoe.game.checking import checking_its_game
from tictactoe.sampling import rollouts
from tictactoe.sampling.bandits import choose_arm, regret, ucb1
from tictactoe.sampling.budget import MOST_ITERATIONS, grow, iterate, minding_the_range
from tictactoe.sampling.mcts import Node, backpropagate, expand, mcts, reuse, select, simulate, uct
from tictactoe.sampling.own_phases import Phases
from tictactoe.sampling.puct import (
    guided_round,
    guided_search,
    puct,
    training_targets,
    turned_example,
)
from tictactoe.sampling.rollouts import random_play_score, sharp_rollout

rollout = checking_its_game(rollouts.rollout)
mcts = with_checks(minding_the_range(mcts), MOST_ITERATIONS)
flat_monte_carlo = checking_its_game(rollouts.flat_monte_carlo)

__all__ = [
    "Node",
    "Phases",
    "backpropagate",
    "choose_arm",
    "expand",
    "flat_monte_carlo",
    "grow",
    "guided_round",
    "guided_search",
    "iterate",
    "mcts",
    "puct",
    "random_play_score",
    "regret",
    "reuse",
    "rollout",
    "select",
    "sharp_rollout",
    "simulate",
    "training_targets",
    "turned_example",
    "ucb1",
    "uct",
]
