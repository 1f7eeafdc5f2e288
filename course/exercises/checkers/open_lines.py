"""Lesson 04: the open-lines heuristic."""

from collections.abc import Callable, Sequence
from functools import partial

from course.exercises.comparing import boards, compare
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.game import Board, Rules
from tictactoe.game.board import OTHER
from tictactoe.judging import play_game
from tictactoe.search.heuristics import WEIGHTS, open_lines


def _lines(
    board: Board,
    weights: Sequence[float] = WEIGHTS,
    me: str | None = None,
    signs: tuple[int, int] = (1, -1),
    counts: Callable[[int, int], object] = lambda own, other: own and not other,
    shift: int = -1,
) -> float:
    score, me = 0.0, me or board.to_move
    for line in board.rules.lines:
        marks = [board[square] for square in line]
        for mark, sign in zip((me, OTHER[me]), signs, strict=True):
            if counts(marks.count(mark), marks.count(OTHER[mark])):
                score += sign * weights[marks.count(mark) + shift]
    return score


def _with_empty_lines(board: Board, weights: Sequence[float], sign: int) -> float:
    empty = sum(all(board[square] == "." for square in line) for line in board.rules.lines)
    return open_lines(board, weights) + sign * empty * weights[-1]


LINE_BUGS = (
    Bug(
        "blocked lines are counted",
        "A line that holds both marks can never be won, so it is worth nothing to either side.",
        (partial(_lines, counts=lambda own, other: own),),
    ),
    Bug(
        "the opponent's lines are not subtracted",
        "Their open lines are as bad for you as yours are good.",
        (partial(_lines, signs=(1, 0)), partial(_lines, signs=(1, 1))),
    ),
    Bug(
        "scoring for the wrong player",
        "Like any value, the score belongs to `board.to_move`, whether that is X or O.",
        (partial(_lines, me="X"), partial(_lines, me="O"), partial(_lines, signs=(-1, 1))),
    ),
    Bug(
        "weights off by one",
        "Lists count from 0, so a line with one mark is worth `weights[0]`.",
        (partial(_lines, shift=0),),
    ),
    Bug(
        "empty lines are counted",
        "A line with no marks favours nobody, and `weights[-1]` is the last weight.",
        (partial(_with_empty_lines, sign=1), partial(_with_empty_lines, sign=-1)),
    ),
)


def examine(trial: Trial) -> str:
    small = sorted((b for b in boards(unlike=True) if b.moves), key=lambda board: -board.empties)
    large = [
        board
        for rules in (Rules.in_a_row(4, 4, 4), Rules.connect_four())
        for seed in range(3)
        for board in play_game("random", "random", Board(rules), seed).states[:-1]
    ]
    cases = [(board, weights) for board in small + large for weights in ((1, 3, 9), (2, 7, 50))]
    compare(trial, cases, open_lines, LINE_BUGS)
    return f"It is right on {len(small + large)} boards of three sizes, with two sets of weights."


SOLUTION = (open_lines,)
HINTS = (
    "For each line in `board.rules.lines`, count your marks on it and the opponent's."
    " A list has `.count(mark)`.",
    "If only you have marks there, add `weights[mine - 1]`. If only they do, subtract theirs.",
)
BY_RESULTS = True
