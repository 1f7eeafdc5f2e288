"""One moment of a recorded MCTS run: just after one phase of one iteration."""

from dataclasses import dataclass
from functools import cached_property

from tictactoe.game import Board
from tictactoe.game.state import Move, State, legal_moves, players_of
from tictactoe.sampling.bandits import ucb1_terms
from tictactoe.sampling.mcts import Node
from tictactoe.text import short
from tictactoe.tracing.mcts_history import History, Round
from widgets.drawing.glyphs import Glyphs, glyphs_for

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

    @property
    def is_out_of_range(self) -> bool:
        return any(not 0 <= done.score <= 1 for done in self.history.rounds[: self.iteration])

    @cached_property
    def glyphs(self) -> Glyphs:
        return glyphs_for(self.history.root.state)

    def untried(self, node: Node) -> int:
        return len(legal_moves(node.state)) - len(self.children(node))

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
        return players_of(self.history.root.state)[depth % 2]

    def colour(self, depth: int) -> str:
        return "x" if self.mover(depth) in ("X", "Max", "First") else "o"


def move_name(state: State, move: Move) -> str:
    return f"square {move}" if isinstance(state, Board) else f"move {move}"


def tally_text(tally: tuple[int, float]) -> str:
    visits, total = tally
    return f"{short(total).replace(',', '')}/{visits}"
