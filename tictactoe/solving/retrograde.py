"""Retrograde analysis: the exact value of every position of any small game.

List the positions, and start from the finished ones, whose values are their outcomes. Once all of
a position's moves lead to known values, its own is the largest of their negatives. Ken Thompson
built chess endgame tables in this way: "Retrograde analysis of certain endgames" (1986).
"""

from collections import defaultdict
from typing import NamedTuple

from tictactoe.errors import BrokenGame, notify
from tictactoe.game.checking import require_comparable
from tictactoe.game.counting import game_graph
from tictactoe.game.state import OUTCOME_TOO_SOON, AnyState, State, require_state
from tictactoe.runtime.progress_bar import OnProgress
from tictactoe.text import in_a_line, quote

# Over all positions. It keeps a refusal to a few seconds in a game with many moves.
MOST_MOVES = 1_500_000


class Solved(NamedTuple):
    # The earliest first. The other lists go by its indices.
    states: list[AnyState]
    children: list[list[int]]
    # For the player to move.
    values: list[float]
    # Each position comes after all those that it leads to.
    order: list[int]


def retrograde(start: State) -> Solved:
    require_state(start)
    require_comparable(start)
    states, children = game_graph(start, MOST_MOVES)
    parents = defaultdict(list)
    for index, below in enumerate(children):
        for child in below:
            parents[child].append(index)
    unknown = [len(below) for below in children]
    values = [state.outcome for state in states]
    if start.outcome == 0 and start.moves:
        notify(f"this game is a draw already. {OUTCOME_TOO_SOON}")
    if 0.5 in values and set(values) <= {None, 0, 0.5, 1}:
        notify("an `outcome` of 0.5 counts as a small win: a draw is 0, and a loss is -1")
    settled = [index for index, count in enumerate(unknown) if count == 0]
    for index in settled:
        for parent in parents[index]:
            unknown[parent] -= 1
            if unknown[parent] == 0:
                values[parent] = max(0 - values[child] for child in children[parent])
                settled.append(parent)
    if len(settled) < len(states):
        stuck = next(state for state, count in zip(states, unknown, strict=True) if count)
        raise BrokenGame(
            f"some line of this game never ends: from {quote(in_a_line(stuck))} a position can come"
            " round again. Only a game that always ends can be solved"
        )
    return Solved(states, children, values, settled)


def all_values(start: State, progress: OnProgress | None = None) -> dict[State, float]:
    states, _, values, _ = retrograde(start)
    if progress:
        progress(len(states), len(states))
    return dict(zip(states, values, strict=True))
