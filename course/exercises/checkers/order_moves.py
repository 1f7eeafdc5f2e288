"""Lesson 03: a better move order."""

from collections.abc import Iterable
from functools import cache, partial
from itertools import count

from course.exercises.comparing import InAnyOrder, boards, boards_in_order
from course.exercises.evidence import written
from course.exercises.mistakes import Bug, Mistake, Waste
from course.exercises.python_mistakes import RETURNS_NONE
from course.exercises.trial import Trial
from tictactoe.game import Board, winning_squares
from tictactoe.search import count_nodes, order_moves, with_order
from tictactoe.search.alphabeta import alphabeta

NODES_TO_BEAT = 4_000

LOSES_MOVES = Bug(
    "moves lost or repeated",
    "An order only rearranges. A square that is both a win and a corner still comes once.",
)
WORST_FIRST = Bug(
    "the best moves do not come first",
    "That is no better than 1 to 9. `sorted` puts small keys first, and False before True.",
)
NO_THREATS = Bug(
    "blind to threats",
    "A winning move is the likeliest of all to cause a cut, and here it does not always come"
    " first. A `set` forgets the order of its items.",
)
NO_FAVOURITES = Bug(
    "all quiet moves count alike",
    "Early on there are no threats, and that is where the tree is widest. There the centre is"
    " best, and then the corners.",
)


def _order(trial: Trial, board: Board) -> list[int]:
    if not isinstance(answer := trial(board), Iterable):
        what = f"returned {written(answer)}, not a list of squares"
        raise trial.mistake(what, RETURNS_NONE if answer is None else None)
    if not InAnyOrder(board.moves).allows(order := list(answer)):
        what = f"returned {written(order)}, but the legal moves are {list(board.moves)}"
        raise trial.mistake(what, LOSES_MOVES)
    return order


def _weakness(trial: Trial, nodes: int) -> Bug:
    if nodes >= count_nodes(alphabeta, Board()):
        return WORST_FIRST
    wins = {board: winning_squares(board, board.to_move) for board in boards() if board.moves}
    sees_wins = all(
        _order(trial, board)[0] in squares for board, squares in wins.items() if squares
    )
    return NO_FAVOURITES if sees_wins else NO_THREATS


def _check_nodes(trial: Trial) -> str:
    opened, known = count(), cache(partial(_order, trial))

    def order(board: Board) -> list[int]:
        if next(opened) == NODES_TO_BEAT:
            trial.explaining()
        return known(board)

    nodes = count_nodes(alphabeta, with_order(Board(), order))
    result = f"With your order, alpha-beta visits {nodes:,} nodes from the empty board."
    if nodes >= NODES_TO_BEAT:
        trial.explaining()
        weakness = _weakness(trial, nodes)
        kind = Mistake if weakness is WORST_FIRST else Waste
        raise kind(f"{result} The aim is fewer than {NODES_TO_BEAT:,}.", weakness)
    return result


def examine(trial: Trial) -> str:
    for board in boards_in_order():
        if board.moves:
            trial.require(_order, trial, board)
    return str(trial.require(_check_nodes, trial))


SOLUTION = (order_moves,)
HINTS = (
    "The rule player of lesson 01 had good instincts. Try its moves first, and the rest after.",
    "`winning_squares(board, board.to_move)` are the wins. With the other mark, the blocks.",
    "`sorted` keeps ties in their order. So sort `centre_first(board)` with a key that is 0 for"
    " a win, 1 for a block and 2 for anything else.",
)
# Its aim is a number of nodes, which a senseless edit can meet.
TRIES = 0
BY_RESULTS = True
