"""What a search finds and what it costs, read from outside the search."""

from itertools import count

from tictactoe.checks import is_ours
from tictactoe.game.checking import checked
from tictactoe.game.size import PRUNED, require_searchable
from tictactoe.game.state import Move, State, require_state
from tictactoe.game.wrappers import Watched
from tictactoe.search.alphabeta import alphabeta
from tictactoe.tracing.return_values import Search, move_values


def count_nodes(search: Search, state: State) -> int:
    """How many states `search(state)` makes, counting the first."""
    require_state(state)
    made = count()
    search(Watched(state, lambda _: next(made)))
    return next(made)


def expected_line(state: State, search: Search = alphabeta) -> list[Move]:
    """The moves to the end of the game, if each side plays the first that `search` rates best."""
    require_searchable("an expected line", state, PRUNED, depth_helps=False)
    state = checked(state) if is_ours(search) else state
    line = []
    while state.outcome is None:
        values = move_values(search, state)
        line.append(max(values, key=values.__getitem__))
        state = state.play(line[-1])
    return line
