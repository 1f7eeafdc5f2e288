"""AlphaZero's network, with its policy and value heads, and the player that searches with it."""

import copy
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from tictactoe.agents.base import Scores, visit_scores
from tictactoe.checks import whole_number
from tictactoe.game.board import Board, require_board
from tictactoe.game.rules import Rules
from tictactoe.game.state import Move, State, require_unfinished, unwrap
from tictactoe.learning.settings import AlphaZeroSettings
from tictactoe.learning.trainer import LearntAgent
from tictactoe.neural.board_arrays import Array
from tictactoe.neural.network_trainer import one_thread
from tictactoe.sampling.mcts import Node
from tictactoe.sampling.puct import Policy, guided_search, puct

MOST_REMEMBERED = 100_000


class TwoHeaded(nn.Module):
    """A shared trunk, and then a score for each square and a value for the position."""

    def __init__(self, rules: Rules, channels: int, layers: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(3, channels, 3, padding=1)
        self.trunk = nn.ModuleList(
            nn.Conv2d(channels, channels, 3, padding=1) for _ in range(layers)
        )
        self.policy = nn.Conv2d(channels, 1, 1)
        self.value = nn.Sequential(
            nn.Flatten(),
            nn.Linear(channels * rules.size, 32),
            nn.ReLU(),
            nn.Linear(32, 1),
            nn.Tanh(),
        )

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        """The log of each square's prior, and the value."""
        features = self.first(planes).relu()
        for layer in self.trunk:
            features = features + layer(features).relu()
        scores = self.policy(features).flatten(1).masked_fill(planes[:, 2].flatten(1) == 0, -1e4)
        return scores.log_softmax(dim=1), self.value(features)[:, 0]


def planes_of(boards: Sequence[Board]) -> Array:
    """For each board three grids of flags: the mover's marks, the opponent's, the legal moves."""
    rules = boards[0].rules
    width = rules.size // 8 + 1
    masks = (
        mask.to_bytes(width, "little")
        for board in boards
        for mask in (*board.bitboards, sum(1 << move for move in board.moves))
    )
    packed = np.frombuffer(b"".join(masks), np.uint8).reshape(-1, width)
    bits = np.unpackbits(packed, axis=1, bitorder="little")[:, 1 : rules.size + 1]
    return bits.reshape(-1, 3, rules.rows, rules.columns)


class NetworkGuide:
    """Asks a frozen copy of the network, and remembers its answers."""

    def __init__(self, network: TwoHeaded, dtype: torch.dtype = torch.float64) -> None:
        self._network, self._dtype = copy.deepcopy(network).to(dtype), dtype
        self._known: dict[Board, tuple[Policy, float]] = {}

    def __call__(self, boards: Sequence[Board]) -> list[tuple[Policy, float]]:
        if len(self._known) > MOST_REMEMBERED:
            self._known = {}
        known = self._known
        if new := list({board: None for board in boards if board not in known}):
            with torch.no_grad(), one_thread():
                logs, values = self._network(torch.from_numpy(planes_of(new)).to(self._dtype))
            for board, priors, value in zip(new, logs.exp().tolist(), values.tolist(), strict=True):
                known[board] = {move: priors[move - 1] for move in board.moves}, value
        return [known[board] for board in boards]


class AlphaZeroAgent(LearntAgent):
    """Its search has no chance in it, so its report card is a proof."""

    kind = "alphazero"
    thinks = True

    def __init__(
        self,
        name: str,
        seed: int | None,
        networks: Mapping[Rules, TwoHeaded],
        settings: AlphaZeroSettings,
        simulations: int | None = None,
    ) -> None:
        """With several networks, it uses the one for the board in front of it."""
        super().__init__(name, seed, next(iter(networks)), settings, self._means)
        self._guides = {rules: NetworkGuide(network) for rules, network in networks.items()}
        wanted = settings.simulations if simulations is None else simulations
        self.simulations = whole_number("simulations", wanted, 1, 100_000)
        self.tree: Node | None = None

    def require_own_game(self, state: State) -> Board:
        board = require_board(unwrap(state))
        return board if board.rules in self._guides else super().require_own_game(board)

    def guide(self, boards: Sequence[Board]) -> list[tuple[Policy, float]]:
        """For each board, the network's priors and its value, with no search."""
        return self._guides[self.require_own_game(boards[0]).rules](boards) if boards else []

    def priors(self, board: Board) -> Policy:
        """The network's share for each move, with no search."""
        return dict(self.guide([board])[0][0])

    def preferences(self, boards: Sequence[Board]) -> list[dict[int, float]]:
        """Its priors, for a search of every position would take too long."""
        return [priors for priors, _ in self.guide(boards)]

    def _searched(self, state: State) -> Node:
        require_unfinished(state)
        board, c = self.require_own_game(state), self.settings.c
        (root,) = guided_search([board], self.guide, self.simulations, lambda node: puct(node, c))
        self.tree = root
        return root

    def _means(self, board: Board) -> dict[int, float]:
        """Each move's mean value in its search, from −1 to 1. It is 0 for a move never tried."""
        children = self._searched(board).children if board.moves else []
        return {c.move: 2 * c.total / c.visits - 1 if c.visits else 0.0 for c in children}

    def visits(self, board: Board) -> dict[int, int]:
        """How often its search tries each move."""
        return {child.move: child.visits for child in self._searched(board).children}

    def scores(self, state: State) -> Scores:
        return visit_scores(self.visits(self.require_own_game(state)))

    def why(self, state: State, move: Move) -> str:
        prior = self.priors(self.require_own_game(state))[move]
        visits = self.scores(state).labels[move]
        return f"{self.simulations:,} simulations, {visits} visits to this move, prior {prior:.0%}"
