"""Lesson 07: ε-greedy."""

from collections import Counter
from random import Random

from course.exercises.common.bugs import IGNORES_RNG, UNSEEN
from course.exercises.evidence import written
from course.exercises.mistakes import Bug, Mistake
from course.exercises.python_mistakes import slip_behind
from course.exercises.trial import Raised, Trial
from tictactoe.errors import explain
from tictactoe.game import Board
from tictactoe.learning import QTable
from tictactoe.learning.qlearning import epsilon_greedy

BACKWARDS = Bug("epsilon is the wrong way round", "Epsilon is the share of moves that explore.")
FIXED_TIES = Bug(
    "ties always go the same way",
    "In a new table every move ties. Unless chance picks among the best, one square gets all the"
    " attention.",
)
WRONG_SHARE = Bug(
    "exploring too much or too little",
    "One draw for each move decides whether to explore, and exploring picks among all the legal"
    " moves.",
)


def examine(trial: Trial) -> str:
    board = Board.parse("X.O/.X./..O")

    def picks(row: dict[int, float], epsilon: float, times: int = 60) -> Counter[int]:
        table = QTable()
        for move, q in row.items():
            table.record(board, move, q)
        chosen, rng = [], Random(0)
        for _ in range(times):
            chosen.append(move := trial.attempt(table, board, epsilon, rng))
            if isinstance(move, Raised):
                is_gap = isinstance(move.error, LookupError | ValueError) and len(row) < 5
                bug = UNSEEN if is_gap else slip_behind(move.error)
                raise Mistake(f"With the row {row}, it raised {explain(move.error)}.", bug)
            if move not in board.moves:
                raise trial.mistake(f"returned {written(move)}, which is not a legal move")
        rng = Random(0)
        if chosen[:20] != [trial(table, board, epsilon, rng) for _ in chosen[:20]]:
            raise Mistake("With the same seed, your function picks other moves.", IGNORES_RNG)
        return Counter(chosen)

    full = {2: -0.5, 4: 0.1, 6: 0.7, 7: -0.2, 8: 0.3}
    if set(chosen := picks(full, 0, 8)) != {6}:
        bug = BACKWARDS if set(picks(full, 1)) == {6} else None
        raise Mistake(f"With epsilon 0 and the row {full}, it plays {sorted(chosen)}, not 6.", bug)
    losing = {2: -0.5, 4: -0.1, 6: -0.7, 7: -0.2}
    if set(chosen := picks(losing, 0)) != {8}:
        message = f"With the row {losing}, the untried 8 is best, but it plays {sorted(chosen)}."
        raise Mistake(message, UNSEEN)
    barely = {2: -0.5, 8: 0.1}
    for row in (barely, losing | {8: -0.05}):
        if set(chosen := picks(row, 0)) != {8}:
            raise Mistake(f"With epsilon 0 and the row {row}, it plays {sorted(chosen)}, not 8.")
    if len(chosen := picks({}, 0)) < len(board.moves):
        raise Mistake(f"With an empty row, it only ever plays {sorted(chosen)}.", FIXED_TIES)
    for row, epsilon in ((barely, 0.3), (losing, 0.6), (barely, 1)):
        share, wanted = 1 - picks(row, epsilon, 1500)[8] / 1500, epsilon * 0.8
        if abs(share - wanted) > 0.05:
            told = f"{share:.0%} of its moves are not the best, where about {wanted:.0%} should be"
            raise Mistake(f"With epsilon {epsilon} and five legal moves, {told}.", WRONG_SHARE)
    return "It explores as often as it should, counts untried moves as 0, and breaks ties fairly."


SOLUTION = (epsilon_greedy,)
HINTS = (
    "`rng.random() < epsilon` is true with chance epsilon. Then return any legal move.",
    "Otherwise find the highest `row.get(move, 0)` among `board.moves`, list the moves that"
    " have it, and let `rng.choice` pick.",
)
TRIES = 2000
