"""The public `deep_q_learning`: with its arguments checked, and torch left as it was found."""

from __future__ import annotations

from functools import wraps
from math import ceil

import torch
from torch.optim.optimizer import Optimizer, register_optimizer_step_post_hook

from tictactoe.agents.greedy import GreedyAgent
from tictactoe.game.board import Board, require_board
from tictactoe.game.state import require_unfinished
from tictactoe.learning.settings import MOST
from tictactoe.neural import dqn
from tictactoe.neural.threads import one_thread
from tictactoe.validation import whole_number
from tictactoe.waiting import progress_line

GAMES_A_STEP = 3


@wraps(dqn.deep_q_learning)
def deep_q_learning(start: Board, games: int, seed: int) -> GreedyAgent:
    require_unfinished(require_board(start))
    games, seed = whole_number("games", games, 1, MOST), whole_number("seed", seed, 0, 2**63)
    report = progress_line("Training steps")

    def count(optimiser: Optimizer, *_: object) -> None:
        steps = max((int(state.get("step", 0)) for state in optimiser.state.values()), default=0)
        report(steps, ceil(games / GAMES_A_STEP))

    with one_thread(), torch.random.fork_rng(devices=[]), register_optimizer_step_post_hook(count):
        return dqn.deep_q_learning(start, games, seed)
