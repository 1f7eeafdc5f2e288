"""What the four projects' checks share: asking an answer, and showing where it went wrong."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar

from course.exercises import python_mistakes
from course.exercises.evidence import picture_of_case, written
from course.exercises.mistakes import Bug, Mistake
from course.exercises.projects.watching import Watch
from course.exercises.trial import Trial
from tictactoe.agents.base import legal
from tictactoe.game import Board, NumberTree
from tictactoe.game.state import Move
from tictactoe.judging.games import Game
from tictactoe.solving.retrograde import all_values
from tictactoe.text import in_a_line, listed
from widgets.drawing.galleries import captioned, gallery

# A check sees behaviour only. So a Mistake says what was measured, and its Bug, which is shown as
# a question, names a possible cause.
NOT_A_MOVE = Bug(
    "it returns something other than a legal move",
    "Return one of `state.moves`: not a value, a node, a column, or a place in the list.",
)
HELPS_THE_OPPONENT = Bug(
    "a missing change of sign, so that it helps its opponent",
    "What is good for one side is bad for the other, so a value must change sign each time that it"
    " is passed up a move.",
)
PLAYS_TO_LOSE = Bug(
    "the result is credited to the wrong player",
    "A finished game's `outcome` belongs to the player who would move next. For the player who"
    " made the last move, it is minus that.",
)
MISREADS_THE_END = Bug(
    "two different results get the same score",
    "A draw must count for less than a win, and for more than a loss. `outcome` may be 1, 0 or −1:"
    " in some games the last move loses.",
)


@dataclass(frozen=True)
class Stage:
    title: str
    # Of 100. A plain algorithm can earn the first 50.
    points: int
    # Raises a Mistake if it fails. It may return a few words on what it measured.
    test: Callable[[Any], str | None]
    # It is tried only once the stages before it have earned this many.
    opens_at: int = 0


class Examiner:
    """One check of one project. A subclass has a method for each stage."""

    parameters: ClassVar[tuple[str, ...]]
    stages: ClassVar[tuple[Stage, ...]]
    # The CPU time that one call may take before it counts as endless.
    call_seconds: ClassVar[int]

    def __init__(self, trial: Trial, seed: int) -> None:
        self.trial, self.watch, self.seed = trial, Watch(), seed

    def rng(self, *names: object) -> Random:
        return Random(repr((self.seed, *names)))

    def legal(self, answer: object, state: Any, who: str) -> Move:
        try:
            return legal(answer, state)
        except ValueError:
            self.trial.keep_printed()
            told = f"answered {written(answer)}. The legal moves are {listed(state.moves)}."
            bug = python_mistakes.RETURNS_NONE if answer is None else NOT_A_MOVE
            raise Mistake(f"{place(state)}, {who} {told}", bug, picture_of_case((state,))) from None


def place(state: Any) -> str:
    """The start of a sentence about a position."""
    if isinstance(state, Board):
        is_small = state.rules.size <= 9
        return f"On `{state!r}`" if is_small else f"With {state.to_move} to move on this board"
    if isinstance(state, NumberTree):
        return f"In the tree `{state}`, where 1 is a win for Max and −1 a win for Min"
    return f"In the game of {type(state).__name__} at `{in_a_line(state)}`"


def wrong_move(
    state: Any,
    move: Move,
    right: Collection[Move],
    bug: Bug,
    more: str = "",
    game: Game | None = None,
) -> Mistake:
    words = f"{place(state)}, it played {move}, and not {listed(right, 'or')}. {more}".strip()
    picture = picture_of_case((state,))
    if isinstance(state, Board):
        labels = {move: "?"} | dict.fromkeys(right, "✓")
        drawn = captioned(state, f"{state.to_move} to move", 150, labels=labels, best=right)
        picture = gallery("", [drawn], "? what it played · ✓ better")
    return Mistake(words, bug, picture, game)


def best_moves(state: Any, values: dict[Any, float]) -> list[Move]:
    return [move for move in state.moves if -values[state.play(move)] == values[state]]


def blunder(state: Any, move: Move, bug: Bug, more: str = "") -> Mistake:
    """For a game that can be solved. Its replay has best play after the blunder."""
    values, moves, here = all_values(state), [move], state.play(move)
    while here.outcome is None:
        moves.append(max(best_moves(here, values), key=lambda m: here.play(m).outcome is not None))
        here = here.play(moves[-1])
    return wrong_move(state, move, best_moves(state, values), bug, more, Game(state, tuple(moves)))
