"""Value iteration: the best play against an opponent whose habits are known.

Begin with 0 everywhere, and sweep through the states with the Bellman equation until nothing
changes:

    V(state) ← max over moves of Σ chance × (reward + γ × V(next state))

Richard Bellman, Dynamic Programming (1957). Lesson 07.
"""

from tictactoe.agents.base import Player, TieKnowingAgent, ask
from tictactoe.agents.specs import as_player
from tictactoe.game.board import Board, require_board
from tictactoe.game.counting import positions

Values = dict[Board, float]


class World:
    """The game as one player meets it, with a fixed opponent as part of the scenery."""

    def __init__(self, opponent: str | Player, start: Board | None = None) -> None:
        self._opponent = as_player(opponent, seed=0)
        start = Board() if start is None else require_board(start)
        # Every unfinished position, so that it serves for either side.
        self.states = [board for board in positions(start) if board.moves]
        self._replies: dict[Board, list[tuple[float, float, Board]]] = {}

    def outcomes(self, board: Board, move: int) -> list[tuple[float, float, Board]]:
        """What can follow my move, as (chance, my reward, the board that I see next)."""
        if (after := board.play(move)).outcome is not None:
            return [(1.0, 1 if after.winner else 0, after)]
        if after not in self._replies:
            if isinstance(self._opponent, TieKnowingAgent):
                replies = self._opponent.choices(after)
            else:
                replies = [ask(self._opponent, after)]
            self._replies[after] = [
                (1 / len(replies), seen.outcome or 0, seen) for seen in map(after.play, replies)
            ]
        return list(self._replies[after])

    def __repr__(self) -> str:
        return f"<a world of {len(self.states):,} states>"


def move_value(world: World, values: Values, board: Board, move: int, gamma: float) -> float:
    """The reward to expect, plus the discounted value of what comes next."""
    total = 0.0
    for chance, reward, after in world.outcomes(board, move):
        total += chance * (reward + gamma * values.get(after, 0))
    return total


def sweep(world: World, values: Values, gamma: float) -> Values:
    """New values for every state, each worked out from the old ones."""
    new = {}
    for board in world.states:
        options = [move_value(world, values, board, m, gamma) for m in board.moves]
        new[board] = max(options)
    return new


def plan(world: World, gamma: float) -> Values:
    """Sweep until nothing changes."""
    values: Values = {}
    while (new := sweep(world, values, gamma)) != values:
        values = new
    return values
