"""Lesson 04: iterative deepening."""

from dataclasses import dataclass, field

from course.exercises.comparing import agrees
from course.exercises.evidence import written
from course.exercises.mistakes import Bug, Mistake
from course.exercises.trial import Trial
from tictactoe.game import Board, Rules
from tictactoe.search.iterative_deepening import deepen

STARTS_WRONG = Bug("not starting at depth 1", "Depth 1 always finishes, so there is always a move.")
NEVER_ENDS = Bug(
    "deepening past the end of the game",
    "No game lasts longer than `board.empties` more plies, so a deeper search finds nothing new.",
)
TRUSTS_UNFINISHED = Bug(
    "returning the unfinished search",
    "When `choose` gives None, the move from the depth before is the best that is known.",
)
IGNORES_CLOCK = Bug("the clock is ignored", "Once `choose` has given None, no time is left.")
ASKS_TWICE = Bug("searching twice", "The clock may run out the second time.")
STOPS_EARLY = Bug(
    "stopping with time to spare",
    "Each depth that finishes overrules those before it. The last is `board.empties` itself, which"
    " in Connect Four is more than the number of moves. A `range` stops one short of its end.",
)


def _choice(board: Board, depth: int) -> int:
    """It changes with the depth. Under gravity, as in real play, two depths in a row may agree."""
    changes = (min(depth, board.empties) - 1) // (2 if board.rules.gravity else 1)
    return board.moves[changes % len(board.moves)]


@dataclass
class _Clock:
    """A `choose` with time for so many plies."""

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
        return _choice(board, depth) if in_time else None

    def __repr__(self) -> str:
        return f"<a search that runs out of time after depth {self.deepest}>"


def examine(trial: Trial) -> str:
    for board in (Board.parse("XO./.X./..O"), Board(), Board(Rules.connect_four())):
        for deepest in range(1, board.empties + 1):
            got, wanted = trial(board, clock := _Clock(deepest)), _choice(board, deepest)
            if not agrees(got, wanted):
                told = f"the search of depth {deepest} chose {wanted}"
                if deepest not in clock.asked:
                    told = f"never asked for depth {deepest}, which has time to choose {wanted}"
                what = f"returned {written(got)}, but {told}"
                is_earlier = any(agrees(got, _choice(board, depth)) for depth in range(1, deepest))
                early = STOPS_EARLY if is_earlier else None
                raise trial.mistake(what, TRUSTS_UNFINISHED if got is None else early)
    praise = "It returns the deepest finished search, whenever the time runs out."
    if max(clock.asked) > board.empties:
        return f"{praise} It also asks for depths past the end of the game, which find nothing new."
    return praise


SOLUTION = (deepen,)
HINTS = (
    "Loop over the depths from 1 to `board.empties`, calling `choose(board, depth)`.",
    "Keep the last answer that was not None in its own variable, and return that at the end.",
)
