"""AlphaZero: a search teaches a network, and the network guides the search.

It plays itself with the search of sampling/puct.py. Each position then becomes an example: the
network's policy p should have been the search's share of visits π, and its value v the game's
result z.

    loss = (z − v)² − Σ π(move) × ln p(move)

David Silver and others, "A general reinforcement learning algorithm that masters chess, shogi, and
Go through self-play", Science 362 (2018). Turning each example is from AlphaGo Zero. Lesson 11.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from math import isfinite
from random import Random

import numpy as np
import torch

from tictactoe.checks import is_finite, vetted
from tictactoe.game.board import Board
from tictactoe.game.rules import Rules
from tictactoe.learning.model_files import (
    SHIPPED,
    Content,
    PathLike,
    blaming,
    header_in,
    load_model,
)
from tictactoe.learning.settings import AlphaZeroSettings
from tictactoe.learning.trainer import Progress
from tictactoe.neural.alphazero_agent import AlphaZeroAgent, NetworkGuide, TwoHeaded, planes_of
from tictactoe.neural.dqn import ReplayBuffer
from tictactoe.neural.network_trainer import (
    NetworkTrainer,
    checked_weights,
    one_thread,
)
from tictactoe.sampling.mcts import Node
from tictactoe.sampling.phases import vetted_rule
from tictactoe.sampling.puct import (
    Example,
    add_noise,
    guided_search,
    puct,
    training_targets,
    turned_example,
)


def _is_example(example: object, *_: object) -> bool:
    match example:
        case (Board(), Mapping() as policy, value):
            return all(map(is_finite, [value, *policy.values()]))
    return False


class AlphaZero(NetworkTrainer):
    """`rule`, `targets` and `turn` can be your own."""

    KIND, DEFAULT = "alphazero", AlphaZeroSettings()
    settings: AlphaZeroSettings

    def __init__(
        self,
        settings: AlphaZeroSettings | None = None,
        rules: Rules | None = None,
        seed: int | None = None,
        *,
        rule: Callable[[Node, float], Node] = puct,
        targets: Callable[[Sequence[Node], Board], list[Example]] = training_targets,
        turn: Callable[[Example, dict[int, int]], Example] = turned_example,
    ) -> None:
        super().__init__(settings, rules, seed)
        settings = self.settings
        self._rule = vetted_rule(rule)
        self._targets = vetted(
            targets,
            "function for training targets",
            "a list of (board, policy, value)",
            lambda examples, *_: (
                isinstance(examples, Iterator)
                or (isinstance(examples, Collection) and all(map(_is_example, examples)))
            ),
        )
        self._turn = vetted(
            turn, "function to turn an example", "(board, policy, value)", _is_example
        )
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self.seed)
            self.network = TwoHeaded(self.rules, settings.channels, settings.layers)
        self.optimiser = torch.optim.AdamW(self.network.parameters(), weight_decay=0.01)
        self.buffer = ReplayBuffer(settings.buffer)

    def _opening(self, rng: Random) -> Board:
        board = Board(self.rules)
        for _ in range(rng.randint(0, self.settings.opening_moves)):
            if (after := board.play(rng.choice(board.moves))).moves:
                board = after
        return board

    def _self_play(self, games: int, rng: Random) -> list[Example]:
        settings, guide = self.settings, NetworkGuide(self.network, torch.float32)
        noise = partial(add_noise, share=settings.noise, rng=rng)
        playing: list[tuple[Board, list[Node]]] = [(self._opening(rng), []) for _ in range(games)]
        examples: list[Example] = []

        def rule(node: Node) -> Node:
            return self._rule(node, settings.c)

        while playing:
            boards, going_on = [board for board, _ in playing], []
            roots = guided_search(boards, guide, settings.simulations, rule, noise)
            for root, (_, searches) in zip(roots, playing, strict=True):
                visits = [child.visits for child in root.children]
                chosen = root.children[visits.index(max(visits))]
                if len(searches) < settings.sampled_moves:
                    (chosen,) = rng.choices(root.children, visits)
                for child in root.children:
                    child.children = []  # Only the root's visits are needed from here on.
                searches.append(root)
                if chosen.state.moves:
                    going_on.append((chosen.state, searches))
                else:
                    examples += self._targets(searches, chosen.state)
            playing = going_on
        return examples

    def _remember(self, examples: list[Example]) -> None:
        symmetries = self.rules.symmetries if self.settings.symmetry else self.rules.symmetries[:1]
        turned = [self._turn(example, symmetry) for example in examples for symmetry in symmetries]
        size = self.rules.size
        rows = np.zeros((len(turned), 4 * size + 1), np.float16)
        rows[:, : 3 * size] = planes_of([board for board, _, _ in turned]).reshape(len(turned), -1)
        for row, (_, policy, value) in zip(rows, turned, strict=True):
            row[[3 * size - 1 + move for move in policy]], row[-1] = list(policy.values()), value
            self.buffer.add(row.tobytes())

    def _update(self, rng: Random) -> float:
        rules, sample = self.rules, self.buffer.sample(self.settings.batch, rng)
        rows = np.frombuffer(b"".join(sample), np.float16).reshape(len(sample), -1)
        planes, policy, value = torch.split(
            torch.tensor(rows).float(), [3 * rules.size, rules.size, 1], 1
        )
        logs, guess = self.network(planes.reshape(-1, 3, rules.rows, rules.columns))
        loss = -(policy * logs).sum(dim=1).mean() + ((guess - value[:, 0]) ** 2).mean()
        if not isfinite(number := float(loss.item())):
            raise ValueError(f"the loss was {number}: check the training targets")
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()
        self.updates += 1
        return number

    def _advance(self, most_games: int) -> Progress:
        settings, rng = self.settings, Random(f"{self.seed} {self.games}")
        games = min(settings.round_games, settings.games - self.games)
        cooling = min(1, 2 * (1 - self.games / settings.games))
        self.optimiser.param_groups[0]["lr"] = settings.learning_rate * cooling
        with one_thread():
            self._remember(self._self_play(games, rng))
            losses = [self._update(rng) for _ in range(settings.round_updates)]
        self.games += games
        return Progress(self.games, self.updates, None, sum(losses) / len(losses))

    def agent(self, seed: int | None = None) -> AlphaZeroAgent:
        return AlphaZeroAgent(self.KIND, seed, {self.rules: self.network}, self.settings)

    def _learnt(self) -> Content:
        return {"network": self.network.state_dict()}

    def _restore(self, content: Content) -> None:
        """Its buffer starts empty, and refills from new games."""
        self.network.load_state_dict(checked_weights(content["network"], self.network))

    @classmethod
    def load_agent(
        cls, name: str, seed: int | None, path: PathLike | None, simulations: int | None = None
    ) -> AlphaZeroAgent:
        networks = {}
        for file in (
            [path] if path else [SHIPPED / f"alphazero{end}.pt" for end in ("", "-connect4")]
        ):
            with blaming(file, cls.KIND):
                content = load_model(file, cls._decode)
                rules, settings = header_in(content, cls.KIND, AlphaZeroSettings())
                with torch.device("meta"):
                    networks[rules] = network = TwoHeaded(rules, settings.channels, settings.layers)
                network.load_state_dict(checked_weights(content["network"], network), assign=True)
        return AlphaZeroAgent(name, seed, networks, settings, simulations)
