"""One moment of a recorded MCTS run: just after one phase of one iteration."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from tictactoe.game import Board, NumberTree
from tictactoe.game.state import Move
from tictactoe.sampling.bandits import ucb1_terms
from tictactoe.sampling.history import History, Round
from tictactoe.sampling.phases import Node

PHASES = ("Selection", "Expansion", "Simulation", "Backpropagation")
SELECTION, EXPANSION, SIMULATION, BACKPROPAGATION = range(4)


@dataclass(frozen=True)
class Moment:
    history: History
    # How many phases have run in all. At least 1.
    step: int

    @property
    def iteration(self) -> int:
        """Counted from 1."""
        return (self.step + 3) // 4

    @property
    def phase(self) -> int:
        return (self.step - 1) % 4

    @property
    def round(self) -> Round:
        return self.history.rounds[self.iteration - 1]

    @property
    def path(self) -> list[Node]:
        return self.round.path if self.phase == SELECTION else self.round.full_path

    def before(self, node: Node) -> tuple[int, float]:
        return self.history.tally(node, self.iteration - 1)

    def tally(self, node: Node) -> tuple[int, float]:
        return self.history.tally(node, self.step // 4)

    def children(self, node: Node) -> list[Node]:
        return self.history.children(node, self.iteration - (self.phase == SELECTION))

    def terms(self, parent: Node) -> dict[Node, tuple[float, float]]:
        """Each child's mean and bonus, as selection saw them."""
        visits = max(1, self.before(parent)[0])
        return {
            child: ucb1_terms(*self.before(child)[::-1], visits, self.history.c)
            for child in self.history.children(parent, self.iteration - 1)
        }

    def mover(self, depth: int) -> str:
        """Who moves at a node so many plies below the root."""
        state = self.history.root.state
        names = ["First", "Second"]
        if isinstance(state, Board | NumberTree):
            names = ["X", "O"] if isinstance(state, Board) else ["Max", "Min"]
            depth += names.index(state.to_move)
        return names[depth % 2]

    def colour(self, depth: int) -> str:
        return "x" if self.mover(depth) in ("X", "Max", "First") else "o"


def move_name(state: Any, move: Move) -> str:
    return f"square {move}" if isinstance(state, Board) else f"move {move}"


def score_text(score: float) -> str:
    return f"{round(score, 2) + 0:g}"


def tally_text(tally: tuple[int, float]) -> str:
    visits, total = tally
    return f"{score_text(total)}/{visits}" if visits < 100 else f"{total:.0f}/{visits}"
