"""Lesson 10: forced moves."""

from course.exercises.common.bugs import BLOCKS_FIRST, ONE_MARK
from course.exercises.comparing import boards
from course.exercises.evidence import written
from course.exercises.mistakes import Bug, Mistake
from course.exercises.trial import Trial
from tictactoe.game import Board, winning_squares
from tictactoe.game.board import OTHER
from tictactoe.search.reductions import forced_moves

KEEPS_LOSERS = Bug(
    "hopeless moves are kept",
    "If you can win, nothing else matters. If you must block, only the block does.",
)
DROPS_MOVES = Bug("a quiet position loses moves", "With no threats, every legal move might matter.")


def _check(trial: Trial, board: Board) -> None:
    got = trial(board)
    if not isinstance(got, list | tuple) or not got:
        raise trial.mistake(f"returned {written(got)}, not a list of squares")
    wins, blocks = (winning_squares(board, mark) for mark in (board.to_move, OTHER[board.to_move]))
    if not (wins or blocks) and sorted(got) != list(board.moves):
        raise trial.mistake(f"returned {written(got)}, though nothing is forced", DROPS_MOVES)
    if (wins or blocks) and not set(got) <= set(wins or blocks):
        bug = (
            BLOCKS_FIRST
            if wins and set(got) <= set(blocks) and len(got) < len(board.moves)
            else KEEPS_LOSERS
        )
        raise trial.mistake(f"returned {written(got)}, but only {wins or blocks} matters", bug)


def examine(trial: Trial) -> str:
    mistakes = []
    for mark in "XO":
        try:
            for board in boards(unlike=True):
                if board.moves and board.to_move == mark:
                    trial.require(_check, trial, board)
        except Mistake as mistake:
            if mistake.bug not in (BLOCKS_FIRST, KEEPS_LOSERS):
                raise
            mistakes.append(mistake)
    if len(mistakes) == 1:
        mistakes[0].bug = ONE_MARK
    if mistakes:
        raise mistakes[0]
    return "It keeps only a win or a block when there is one, and every move when there is none."


SOLUTION = (forced_moves,)
HINTS = (
    "This is the top of your rule player from lesson 01, but it returns lists.",
    "If there are wins, return one of them in a list. Likewise the blocks. Otherwise return"
    " `centre_first(board)`.",
)
BY_RESULTS = True
