"""Playing agents against each other."""

from __future__ import annotations

import random
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from tictactoe.agents.base import Player, ask
from tictactoe.agents.specs import as_player
from tictactoe.errors import TooLarge, whole_number
from tictactoe.game.board import Board
from tictactoe.game.state import Move, State, require_state
from tictactoe.judging.solver import solve
from tictactoe.pictured import Pictured
from tictactoe.search.tracing import name_of


@dataclass(frozen=True, repr=False)
class Game(Pictured):
    """A starting position and the moves played from it."""

    start: Any
    moves: tuple[Move, ...]

    @property
    def states(self) -> list[Any]:
        """The start, and the state after each move."""
        return list(accumulate(self.moves, lambda at, move: at.play(move), initial=self.start))

    @property
    def end(self) -> Any:
        return self.states[-1]

    def __repr__(self) -> str:
        return f"<game {' '.join(map(str, self.moves))}>"


@dataclass(frozen=True)
class LosingMove:
    """The move after which the loser could no longer save the game."""

    index: int
    better: tuple[int, ...]


def losing_move(game: Game) -> LosingMove | None:
    """None if nobody lost, or the game was lost from its start. TooLarge if it cannot be told."""
    states = game.states
    if not states[-1].winner:
        return None
    for index in range(len(game.moves) - 2, -1, -2):
        board = states[index]
        if solve(board) >= 0:
            return LosingMove(index, tuple(m for m in board.moves if _saves(board.play(m))))
    return None


def _saves(after: Board) -> bool:
    try:
        return solve(after) <= 0
    except TooLarge:
        return False


def play_game(
    first: str | Player, second: str | Player, start: State | None = None, seed: int | None = None
) -> Game:
    """One game, in which `first` makes the first move. The seed is for agents given as specs."""
    start = Board() if start is None else start
    require_state(start)
    players, state, moves = _seated(first, second, seed), start, list[Move]()
    while state.outcome is None:
        moves.append(ask(players[len(moves) % 2], state))
        state = state.play(moves[-1])
    return Game(start, tuple(moves))


def _seated(first: str | Player, second: str | Player, seed: int | None) -> list[Player]:
    seeds = random.Random(seed)
    return [as_player(agent, seeds.getrandbits(64)) for agent in (first, second)]


@dataclass(frozen=True, repr=False)
class Match(Pictured):
    """A match's score, from the side of the first agent named."""

    names: tuple[str, str]
    wins: int
    draws: int
    losses: int

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    def __repr__(self) -> str:
        return (
            f"{self.names[0]} against {self.names[1]}:"
            f" won {self.wins:,}, drew {self.draws:,}, lost {self.losses:,}"
        )


def match(
    agent: str | Player,
    opponent: str | Player,
    games: int = 100,
    start: State | None = None,
    seed: int | None = None,
) -> Match:
    """Several games, in which the two take turns to move first."""
    players, results = _seated(agent, opponent, seed), {1: 0, 0: 0, -1: 0}
    for number in range(whole_number("games", games, 1, 100_000_000)):
        seat = number % 2
        game = play_game(players[seat], players[1 - seat], start)
        outcome = game.end.outcome * (-1) ** (len(game.moves) + seat)
        results[(outcome > 0) - (outcome < 0)] += 1
    return Match((name_of(players[0]), name_of(players[1])), results[1], results[0], results[-1])
