"""The games at one board: who plays, the moves so far, and the score. No drawing, no threads."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Mapping

from tictactoe.agents.base import Agent, Player
from tictactoe.agents.specs import as_player
from tictactoe.errors import unknown_name
from tictactoe.game.board import OTHER, Board
from tictactoe.judging.games import Game

HUMAN = "human"


class Table:
    def __init__(
        self,
        start: Board,
        choices: Mapping[str, str | Player],
        seats: dict[str, str],
        seed: int | None = None,
    ) -> None:
        """`choices` names the agents on offer, and `seats` gives a name, or HUMAN, to X and O."""
        self.choices, self.seats = dict(choices), seats
        self.game, self.board = Game(start, ()), start
        self._seeds = random.Random(seed)
        self._agents = {mark: self._agent_named(name) for mark, name in seats.items()}
        # For each pairing, the earlier games' winners by name. None is a draw.
        self._results: dict[frozenset[str], Counter[str | None]] = defaultdict(Counter)

    def _agent_named(self, name: str) -> Player | None:
        if name == HUMAN:
            return None
        if name not in self.choices:
            raise unknown_name("player", name, [HUMAN, *self.choices])
        return as_player(self.choices[name], self._seeds.getrandbits(64))

    @property
    def agent_to_move(self) -> Player | None:
        return self._agents[self.board.to_move] if self.board.outcome is None else None

    @property
    def adviser(self) -> Agent | None:
        """The seated agent that can score moves: the mover's if possible."""
        seated = (self._agents[mark] for mark in (self.board.to_move, OTHER[self.board.to_move]))
        return next((agent for agent in seated if isinstance(agent, Agent)), None)

    @property
    def humans(self) -> list[str]:
        return [mark for mark in "XO" if self.seats[mark] == HUMAN]

    def name(self, mark: str) -> str:
        if self.seats["X"] == self.seats["O"]:
            return mark
        return "You" if self.seats[mark] == HUMAN else self.seats[mark]

    def play(self, square: int) -> None:
        self.board = self.board.play(square)
        self.game = Game(self.game.start, (*self.game.moves, square))

    def rewind(self, moves: int) -> None:
        self.game = Game(self.game.start, self.game.moves[:moves])
        self.board = self.game.end

    @property
    def undo_point(self) -> int | None:
        """How many moves had been played when a human last chose one."""
        earlier = enumerate(self.game.states[:-1])
        return max((at for at, board in earlier if board.to_move in self.humans), default=None)

    def new_game(self, first: str | None = None) -> None:
        self._results[self._pairing] = self.score
        if first is not None:
            self.game = Game(Board(self.board.rules, first), ())
        self.rewind(0)

    def seat(self, mark: str, name: str) -> None:
        agent = self._agent_named(name)
        self.new_game()
        self.seats[mark], self._agents[mark] = name, agent

    def swap_sides(self) -> None:
        self.new_game()
        self.seats = {OTHER[mark]: name for mark, name in self.seats.items()}
        self._agents = {OTHER[mark]: agent for mark, agent in self._agents.items()}

    @property
    def _pairing(self) -> frozenset[str]:
        return frozenset(self.seats.values())

    @property
    def score(self) -> Counter[str | None]:
        """Wins by name for this pairing. The game on the board counts until it is undone."""
        score = self._results[self._pairing].copy()
        if self.board.outcome is not None:
            score[self.name(self.board.winner) if self.board.winner else None] += 1
        return score
