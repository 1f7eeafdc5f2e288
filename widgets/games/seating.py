"""The games in one view: who plays, the moves so far, and the score. No drawing, no threads."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from tictactoe.agents.base import Agent, Player, legal
from tictactoe.agents.specs import as_player
from tictactoe.checks import unknown_name
from tictactoe.game.board import OTHER, Board
from tictactoe.game.checking import played
from tictactoe.game.state import Move, State
from tictactoe.judging.games import Game

HUMAN = "human"
SIDES = {"X": "First", "O": "Second"}


class Seating:
    def __init__(
        self,
        start: State,
        choices: Mapping[str, str | Player],
        seats: dict[str, str],
        seed: int | None = None,
    ) -> None:
        """`choices` names the agents on offer, and `seats` gives a name, or HUMAN, to X and O.

        In a game that is not a board, X stands for whoever moves first.
        """
        self.choices, self.seats = dict(choices), seats
        self.game = Game(start, ())
        self.state: Any = start
        # The illegal answer by which the player to move has lost, if there was one.
        self.forfeit = ""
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

    def mark_at(self, ply: int) -> str:
        first = self.game.start.to_move if isinstance(self.game.start, Board) else "X"
        return OTHER[first] if ply % 2 else first

    @property
    def mover(self) -> str:
        return self.mark_at(len(self.game.moves))

    @property
    def is_over(self) -> bool:
        return self.state.outcome is not None or bool(self.forfeit)

    @property
    def winner(self) -> str | None:
        outcome = -1 if self.forfeit else self.state.outcome
        return None if not outcome else self.mover if outcome > 0 else OTHER[self.mover]

    @property
    def agent_to_move(self) -> Player | None:
        return None if self.is_over else self._agents[self.mover]

    @property
    def adviser(self) -> Agent | None:
        """The seated agent that can score moves: the mover's if possible."""
        seated = (self._agents[mark] for mark in (self.mover, OTHER[self.mover]))
        return next((agent for agent in seated if isinstance(agent, Agent)), None)

    @property
    def humans(self) -> list[str]:
        return [mark for mark in "XO" if self.seats[mark] == HUMAN]

    def name(self, mark: str) -> str:
        if self.seats["X"] == self.seats["O"]:
            return mark if isinstance(self.state, Board) else SIDES[mark]
        return "You" if self.seats[mark] == HUMAN else self.seats[mark]

    def play(self, move: Move) -> None:
        self.state = played(self.state, move := legal(move, self.state))
        self.game = Game(self.game.start, (*self.game.moves, move))

    def rewind(self, moves: int) -> None:
        self.game = Game(self.game.start, self.game.moves[:moves])
        self.state, self.forfeit = self.game.end, ""

    @property
    def undo_point(self) -> int | None:
        """How many moves had been played when a human last chose one."""
        plies = range(len(self.game.moves))
        return max((ply for ply in plies if self.mark_at(ply) in self.humans), default=None)

    def new_game(self, first: str | None = None) -> None:
        self._results[self._pairing] = self.score
        if first is not None:
            self.game = Game(Board(self.state.rules, first), ())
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
        if self.is_over:
            score[self.name(self.winner) if self.winner else None] += 1
        return score
