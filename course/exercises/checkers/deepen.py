"""Lesson 04: iterative deepening."""

from __future__ import annotations

from dataclasses import dataclass, field

from course.exercises.comparing import agrees
from course.exercises.evidence import written
from course.exercises.exercise import Exercise
from course.exercises.mistakes import Bug, Mistake
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.search.iterative_deepening import deepen

STARTS_WRONG = Bug("not starting at depth 1", "Depth 1 always finishes, so there is always a move.")
NEVER_ENDS = Bug(
    "deepening past the end of the game",
    "No game lasts longer than `board.empties` more plies. Stop there, even with time to spare.",
)
TRUSTS_UNFINISHED = Bug(
    "returning the unfinished search",
    "When `choose` gives None, fall back on the move from the depth before.",
)
IGNORES_CLOCK = Bug("the clock is ignored", "When `choose` gives None, leave the loop.")
ASKS_TWICE = Bug("searching twice", "The clock may run out the second time. Keep the first answer.")
STOPS_EARLY = Bug(
    "stopping with time to spare",
    "Keep going while `choose` answers, and keep its latest answer. The last depth is"
    " `board.empties` itself, and a `range` stops one short of its end.",
)


@dataclass
class _Clock:
    """A `choose` with time for so many plies. Each depth prefers another move."""

    deepest: int
    asked: list[int] = field(default_factory=list)

    def __call__(self, board: Board, depth: int) -> int | None:
        self.asked.append(depth)
        if self.asked[0] != 1:
            raise Mistake(f"Your first search has depth {written(depth)}.", STARTS_WRONG)
        if len(self.asked) > 200 and self.deepest >= board.empties:
            raise Mistake(
                f"With {board.empties} squares left, you ask for depth {depth}.", NEVER_ENDS
            )
        if len(self.asked) > 200:
            raise Mistake("You go on searching after the time has run out.", IGNORES_CLOCK)
        if self.asked.count(depth) > 1:
            raise Mistake(f"You run the search of depth {depth} twice.", ASKS_TWICE)
        in_time = depth <= self.deepest or self.deepest >= board.empties
        return board.moves[min(depth, board.empties) - 1] if in_time else None

    def __repr__(self) -> str:
        return f"<a search that runs out of time after depth {self.deepest}>"


def _examine(trial: Trial) -> str:
    for board in (Board.parse("XO./.X./..O"), Board()):
        for deepest in range(1, board.empties + 1):
            got, wanted = trial(board, _Clock(deepest)), board.moves[deepest - 1]
            if not agrees(got, wanted):
                what = f"returned {written(got)}, but the search of depth {deepest} chose {wanted}"
                early = STOPS_EARLY if got in board.moves[: deepest - 1] else None
                raise trial.mistake(what, TRUSTS_UNFINISHED if got is None else early)
    return "It returns the deepest finished search, whenever the time runs out."


EXERCISE = Exercise(
    "deepen",
    _examine,
    (deepen,),
    (
        "Loop over the depths from 1 to `board.empties`, calling `choose(board, depth)`.",
        "Keep the last answer that was not None in its own variable, and return that at the end.",
    ),
    (STARTS_WRONG, NEVER_ENDS, TRUSTS_UNFINISHED, STOPS_EARLY, IGNORES_CLOCK, ASKS_TWICE),
)
