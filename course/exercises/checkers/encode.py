"""Lesson 09: a board as numbers."""

from course.exercises.comparing import agrees, boards
from course.exercises.evidence import written
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.neural.dqn import encode
from widgets.drawing.scores import show_encoding

WRONG_ORDER = Bug("the flags are in another order", "Square by square, and for each: empty, X, O.")
WRONG_TURN = Bug("the turn is missing or wrong", "The last number is 1 if X is to move, else -1.")
NO_EMPTIES = Bug("empty squares get no flag", '`board[square]` is `"."` for an empty square.')
NESTED = Bug(
    "a list of lists", "The answer is one flat list. `append` adds a whole list as one item."
)


def _check(trial: Trial, board: Board) -> None:
    got, wanted = trial(board), encode(board)
    got = got.tolist() if hasattr(got, "tolist") else got
    numbers = (
        [int(n) if isinstance(n, bool) else n for n in got] if isinstance(got, list | tuple) else []
    )
    if agrees(numbers, wanted):
        return
    trial.explaining()
    bug = WRONG_TURN if agrees(numbers[:27], wanted[:27]) else None
    if any(isinstance(number, list | tuple) for number in numbers):
        bug = NESTED
    elif not bug and len(numbers) == 28 and numbers[:27].count(1) == 9:
        bug = WRONG_ORDER
    elif not bug and len(numbers) == 28 and not any(numbers[:27:3]):
        bug = NO_EMPTIES
    mistake = trial.mistake(f"returned {written(got)}, but should give what is drawn here", bug)
    mistake.picture = show_encoding(board, wanted)
    raise mistake


def examine(trial: Trial) -> str:
    for board in reversed(boards()[::7]):
        trial.require(_check, trial, board)
    return "It gives the right 28 numbers for every board that was tried."


SOLUTION = (encode,)
HINTS = (
    'For each square from 1 to 9, add three numbers: `[1, 0, 0]` for ".", `[0, 1, 0]` for "X"'
    ' and `[0, 0, 1]` for "O".',
    "After the loop, append the turn.",
)
