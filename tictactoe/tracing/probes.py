"""Small positions whose truth we know, on which to try someone's search."""

from collections import defaultdict
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from tictactoe.game.board import OTHER, Board
from tictactoe.game.checking import checked, unchecked
from tictactoe.game.number_tree import NumberTree
from tictactoe.game.size import LONGEST_GAME
from tictactoe.game.state import AnyState, State, players_of, sides_of

OF_A_KIND = 3
# Fewer for someone's own game, where they are played again from each position.
GAMES, OWN_GAMES = 60, 8
_WON, _LOST = [-5, 7], [[-5, 7], [7, -6]]
_NUMBERS = NumberTree([[_WON, _LOST], _WON, _LOST])


class KnownPosition(NamedTuple):
    state: AnyState
    # Whose turn it is, as `side_of` says.
    side: int
    # 1, 0 or −1, for that player.
    truth: int


def side_of(state: State) -> int:
    """0 at the turn of X or Max, else 1. In any other game, sides count from the given state."""
    return sides_of(state).index(players_of(state)[0])


def probes_for(state: State) -> list[KnownPosition]:
    """For each side: finished games, and games that are won, drawn or lost in a move or two."""
    if isinstance(state, Board):
        is_second = (state.rules.size - state.empties) % 2
        return _kept(Board(state.rules, OTHER[state.to_move] if is_second else state.to_move))
    return _kept(_NUMBERS) if isinstance(state, NumberTree) else _found(state, OWN_GAMES)


def truth_of(state: State, plies: int = 2) -> int | None:
    """The mover's result, if so many plies settle it. A win counts only if it comes at once."""
    if (outcome := state.outcome) is not None:
        return int(outcome > 0) - int(outcome < 0)
    if not plies:
        return None
    afters = [state.play(move) for move in state.moves]
    ends = [truth_of(after, 0) for after in afters]
    if -1 in ends or None not in ends:
        return -min(end for end in ends if end is not None)
    return -1 if all(truth_of(after, plies - 1) == 1 for after in afters) else None


@lru_cache(maxsize=16)
def _kept(start: State) -> list[KnownPosition]:
    return _found(start, GAMES)


def _found(start: State, games: int) -> list[KnownPosition]:
    rng, kinds = Random(0), defaultdict[Any, list[KnownPosition]](list)
    for _ in range(games):
        line = _long_game(checked(start), rng)
        late = list(enumerate(line, side_of(start)))[-4:] if line[-1].outcome is not None else []
        for ply, state in late:
            if (truth := truth_of(state)) is None:
                continue
            afters = [state.play(move) for move in state.moves] if state.outcome is None else []
            # Only a position with a choice shows whether a search takes the best move.
            has_choice = len({after.outcome for after in afters}) > 1
            kind = ply % 2, truth, bool(afters), has_choice
            kinds[kind].append(KnownPosition(unchecked(state), ply % 2, truth))
            for end in [after for after in afters if after.outcome][:1]:
                probe = KnownPosition(unchecked(end), 1 - ply % 2, 1 if end.outcome > 0 else -1)
                kinds[probe.side, probe.truth, False, False].append(probe)
    return [probe for alike in kinds.values() for probe in _smallest(alike)]


def _smallest(probes: list[KnownPosition]) -> list[KnownPosition]:
    # A state need not be hashable.
    unlike = [probe for at, probe in enumerate(probes) if probe not in probes[:at]]
    return sorted(unlike, key=lambda probe: len(list(probe.state.moves)))[:OF_A_KIND]


def _long_game(start: State, rng: Random) -> list[AnyState]:
    """Nobody wins who can avoid it on a board, so that little is left to search near the end."""
    line = [start]
    while line[-1].outcome is None and len(line) < LONGEST_GAME:
        moves = list(line[-1].moves)
        for move in rng.sample(moves, len(moves) if isinstance(start, Board) else 1):
            if (after := line[-1].play(move)).outcome is None:
                break
        line.append(after)
    return line
