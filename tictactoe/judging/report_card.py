"""Judging an agent in every position of a small game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import Any

from tictactoe.agents.base import Agent, Player, TieKnowingAgent, ask
from tictactoe.agents.specs import as_player
from tictactoe.errors import TooLarge
from tictactoe.game.board import Board, is_connect_four
from tictactoe.game.players import players_of, sides_of
from tictactoe.game.rules import CONNECT_FOUR, Rules
from tictactoe.game.state import Move, State, legal_moves, require_unfinished
from tictactoe.judging.games import Game
from tictactoe.judging.retrograde import all_values
from tictactoe.judging.sample_card import sample_card
from tictactoe.notebook_display import Pictured
from tictactoe.notices import notify
from tictactoe.plug_ins import require_only_a_state
from tictactoe.validation import whole_number
from tictactoe.waiting import progress_line
from tictactoe.words import name_of

LARGEST_BOARD = 12
TRIES_IF_IT_VARIES = 8

# For each position, how often the agent plays each move.
Policy = dict[Any, Counter[Move]]


@dataclass(frozen=True)
class Seat:
    """How the agent does from the start, playing one side."""

    mark: str
    shortest_loss: Game | None
    loses_to_random: Fraction
    # Whether even a perfect player can be beaten on this side.
    is_lost_anyway: bool = False


@dataclass(frozen=True)
class Blunder:
    """A position in which the agent may give away the value of the game."""

    board: Any
    played: tuple[Move, ...]
    best: tuple[Move, ...]


@dataclass(frozen=True, repr=False)
class ReportCard(Pictured):
    name: str
    # In a game that is not a board, these are the first player and the second.
    as_x: Seat
    as_o: Seat
    positions: int
    # Those with the fewest marks first.
    blunders: tuple[Blunder, ...]
    # How often it was asked in each position. None if its ties are known: the card is a proof.
    tries: int | None

    @property
    def beatable(self) -> bool:
        return bool(self.as_x.shortest_loss or self.as_o.shortest_loss)

    @property
    def verdict(self) -> str:
        seats = [seat.mark for seat in (self.as_x, self.as_o) if seat.shortest_loss]
        if seats and not self.blunders:
            found = "perfect" if self.tries is None else "no blunder found"
            return f"{found}, and loses only as {seats[0]}, where any player can be beaten"
        if seats:
            return f"can be beaten as {' and as '.join(seats)}"
        if self.tries is not None:
            tries = "1 try" if self.tries == 1 else f"{self.tries} tries"
            return f"no loss found in {tries} at each position"
        return "unbeatable" if self.blunders else "perfect, and so unbeatable"

    def describe(self, seat: Seat) -> str:
        if seat.shortest_loss is None:
            return "never loses" if self.tries is None else "no loss found"
        about = "" if self.tries is None else "about "
        told = f"loses {about}{float(seat.loses_to_random):.2%} of games against a random player"
        return told + ", on a side that loses to best play" * seat.is_lost_anyway

    def __repr__(self) -> str:
        lines = [f"{self.name}: {self.verdict}"]
        for seat in (self.as_x, self.as_o):
            loss = seat.shortest_loss
            example = f"; shortest loss {' '.join(map(str, loss.moves))}" if loss else ""
            lines.append(f"As {seat.mark}: {self.describe(seat)}{example}")
        lines.append(f"Blunders in {len(self.blunders):,} of {self.positions:,} positions")
        return "\n".join(lines)


def audit(
    agent: str | Player,
    rules: Rules | None = None,
    *,
    first: str = "X",
    tries: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    start: State | None = None,
    positions: int | None = None,
) -> Any:
    """The report card of an agent, from both seats of an empty board, or of any game's `start`.

    A built-in agent that knows its tied moves has every tie counted against it. Any other is asked
    `tries` times in each position. `progress(done, total)` is called after each position.

    Connect Four has too many positions for a ReportCard. It gets a SampleCard, from 990 stored
    ones, or from as many `positions` as are asked for.
    """
    progress = progress or progress_line("Positions")
    is_empty = is_connect_four(start) and start.empties == CONNECT_FOUR.size
    if (rules is None and is_empty) or (start is None and rules == CONNECT_FOUR):
        if tries is not None or first != "X":
            notify("`tries` and `first` have no effect: it is asked once in each stored position")
        return sample_card(_suited(agent, Board(CONNECT_FOUR)), positions, progress)
    if positions is not None:
        notify("`positions` is for Connect Four. In a smaller game, every position is checked")
    if start is None:
        if hasattr(rules, "play"):
            raise ValueError(
                "to audit from a position, or in a game of your own, pass it as start="
            )
        require_small((start := Board(rules, first)).rules)
    elif rules is not None or first != "X":
        raise ValueError("give either `start`, or `rules` and `first`")
    require_unfinished(start)
    player = _suited(agent, start)
    if tries is not None:
        whole_number("tries", tries, 1, 10_000)
    values: dict[Any, float] = (
        exact_values(start) if isinstance(start, Board) else all_values(start)
    )
    boards = [board for board in values if board.outcome is None]
    if isinstance(player, TieKnowingAgent) and player.knows_its_ties(boards[0]):
        if tries is not None:
            notify(f"`tries` has no effect: every move that {player.name} might play is checked")
        tries = None
    elif tries is None:
        tries = TRIES_IF_IT_VARIES if _varies(player, boards[::-20]) else 1

    policy: Policy = {}
    for board in reversed(boards):  # Small positions first, so that a broken agent fails at once.
        policy[board] = _moves_played(player, board, tries)
        progress(len(policy), len(boards))

    blunders = []
    for board in boards:
        moves = legal_moves(board)
        best = tuple(move for move in moves if -values[board.play(move)] == values[board])
        if bad := tuple(move for move in moves if move in policy[board] and move not in best):
            blunders.append(Blunder(board, bad, best))

    def seat(mark: str) -> Seat:
        begins = mark == players_of(start)[0]
        loss = _shortest_loss(start, begins, policy)
        chance = _chance_of_losing(start, begins, policy) if loss else Fraction(0)
        return Seat(mark, loss, chance, values[start] * (1 if begins else -1) < 0)

    as_x, as_o = map(seat, sides_of(start))
    return ReportCard(name_of(player), as_x, as_o, len(boards), tuple(blunders), tries)


def _suited(agent: str | Player, start: State) -> Player:
    require_only_a_state(player := as_player(agent, seed=0))
    if isinstance(player, Agent):
        player.require_suited(start)
    return player


def require_small(
    rules: Rules, what: str = "a report card", remedy: str = "play a match instead"
) -> None:
    if rules.size > LARGEST_BOARD:
        raise TooLarge(
            f"{what} visits every position, so it needs a board of at most {LARGEST_BOARD}"
            f" squares, not {rules.size}: {remedy}"
        )


@lru_cache(maxsize=4)
def exact_values(start: Board) -> dict[Board, float]:
    return all_values(start)


def _varies(player: Player, boards: list[Any]) -> bool:
    # Built-in sampling agents are slow and known to vary: the caller chooses how long to wait.
    if isinstance(player, Agent) and not isinstance(player, TieKnowingAgent):
        return False
    return any(len(_moves_played(player, board, 3)) > 1 for board in boards)


def _moves_played(player: Player, board: State, tries: int | None) -> Counter[Move]:
    if isinstance(player, TieKnowingAgent) and tries is None:
        return Counter(player.choices(board))
    return Counter(ask(player, board) for _ in range(tries or 1))


# A position, and whether the agent is to move there. In Nim one position can be either player's.
Turn = tuple[Any, bool]


def _options(turn: Turn, policy: Policy) -> dict[Move, int]:
    state, is_mine = turn
    counts = policy.get(state, {}) if is_mine else dict.fromkeys(legal_moves(state), 1)
    return {move: counts[move] for move in legal_moves(state) if move in counts}


def _has_lost(turn: Turn) -> bool:
    state, is_mine = turn
    return bool((state.outcome or 0) * (1 if is_mine else -1) < 0)


def _shortest_loss(start: State, begins: bool, policy: Policy) -> Game | None:
    queue: list[tuple[Turn, tuple[Move, ...]]] = [((start, begins), ())]
    seen = {(start, begins)}
    for turn, moves in queue:
        if _has_lost(turn):
            return Game(start, moves)
        for move in _options(turn, policy):
            if (after := (turn[0].play(move), not turn[1])) not in seen:
                seen.add(after)
                queue.append((after, (*moves, move)))
    return None


def _chance_of_losing(start: State, begins: bool, policy: Policy) -> Fraction:
    # A stack in place of recursion, for a game may be thousands of moves long.
    chances: dict[Turn, Fraction] = {}
    stack: list[Turn] = [(start, begins)]
    while stack:
        state, is_mine = turn = stack[-1]
        below = [((state.play(move), not is_mine), n) for move, n in _options(turn, policy).items()]
        if unknown := [after for after, _ in below if after not in chances]:
            stack += unknown
            continue
        # Over one denominator, for each sum of two Fractions costs a gcd.
        unit = lcm(*(chances[after].denominator for after, _ in below))
        total = sum(n * chances[at].numerator * unit // chances[at].denominator for at, n in below)
        ways = sum(n for _, n in below)
        chances[stack.pop()] = Fraction(total, unit * ways) if below else Fraction(_has_lost(turn))
    return chances[start, begins]
