"""Lesson 03, around alpha-beta itself: the cuts by hand, ties at the root, and move order."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf

from course.exercises.comparing import InAnyOrder, alone, boards, compare
from course.exercises.evidence import with_replies, written
from course.exercises.exercise import Bug, Exercise, Mistake
from course.exercises.lessons.minimax import NO_MINUS, VALUE_BELOW, optimal_moves
from course.exercises.slips import RETURNS_NONE
from course.exercises.trial import Trial
from tictactoe.errors import is_number
from tictactoe.game import Board, NumberTree, positions, winning_squares
from tictactoe.judging import solve
from tictactoe.search import count_nodes, full, order_moves, trace, with_order
from tictactoe.words import listed

TREE = NumberTree([[[5, 6], [7, 4]], [[3, 2], [9, 8]], [[10, 1], [11, 12]]])


def cuts() -> list[int]:
    """The leaves that alpha-beta never looks at."""
    return [4, 9, 8, 12]


TOO_EAGER = Bug(
    "cutting too soon",
    "A cut needs proof, from leaves already seen, that one player has a choice at least as good"
    " higher up.",
)
MISSED_CUT = Bug(
    "a missed cut",
    "After each leaf, ask whether the player one level up would still let the game come here.",
)


def _examine_cuts(trial: Trial) -> str:
    answer = trial()
    if not isinstance(answer, list | tuple | set) or not all(map(is_number, answer)):
        raise trial.mistake(f"returned {written(answer)}, not a list of numbers such as [5, 6]")
    nodes = trace(full.alphabeta, TREE).root.walk()
    seen = [int(str(node.state)) for node in nodes if node.kind == "finished"]
    parents = {
        int(str(leaf)): node.name
        for node in positions(TREE)
        for leaf in map(node.play, node.moves)
        if leaf.outcome is not None
    }
    if strangers := [number for number in answer if number not in parents]:
        raise Mistake(f"The tree has no leaf {listed(strangers, 'or')}.")
    for leaf, parent in parents.items():
        if leaf in answer and leaf in seen:
            message = f"Alpha-beta does look at {leaf}: nothing seen before it rules out {parent}."
            raise Mistake(message, TOO_EAGER)
        if leaf not in answer and leaf not in seen:
            message = f"All is right to the left of {parent}, but you skip too little from there."
            raise Mistake(message, MISSED_CUT)
    return "Those four leaves could hold any numbers at all, and A would still be worth 10."


CUTS = Exercise(
    "cuts",
    _examine_cuts,
    (cuts,),
    (
        "E is worth 6, so Min can hold B to 6 or less. Now F's first leaf is 7. Will Min go to F?",
        "B is worth 6, so Max is sure of 6 at A. G is worth 3. What is the most that C can be?",
        "There is one more cut, under D. It is of the same kind as the first.",
    ),
    (TOO_EAGER, MISSED_CUT),
    TREE,
)


def _ties_on_bounds(board: Board, fail_hard: bool = False) -> InAnyOrder:
    best, values = -inf, {}
    for move in board.moves:
        value = -full.alphabeta(board.play(move), -inf, -best)
        values[move] = max(value, best) if fail_hard else value
        best = max(best, value)
    return InAnyOrder([move for move in values if values[move] == best])


TIE_BUGS = (
    Bug(
        "a bound taken as a tie at the root",
        "With a narrowed window, a value equal to your best means only “no better”. The move may"
        " be far worse. Ask in a way that gets an exact answer.",
        (_ties_on_bounds, lambda board: _ties_on_bounds(board, fail_hard=True)),
    ),
    NO_MINUS.like(lambda board: InAnyOrder(optimal_moves(board, 1))),
    Bug(
        "only one of the best moves",
        "Return a list of every move that ties for the best value.",
        (
            lambda board: optimal_moves(board)[:1],
            lambda board: optimal_moves(board)[-1:],
            lambda board: optimal_moves(board)[0],
        ),
    ),
)


def _examine_best_moves(trial: Trial) -> str:
    cases = alone(board for board in boards(7) if board.moves)
    draw = with_replies(solve, VALUE_BELOW)
    compare(trial, cases, lambda board: InAnyOrder(optimal_moves(board)), TIE_BUGS, draw)
    return f"It lists exactly the best moves in {len(cases):,} positions."


BEST_MOVES = Exercise(
    "best_moves",
    _examine_best_moves,
    (full.best_moves,),
    (
        "A value is exact when it lies strictly inside the window. Which window holds every value?",
        "Call `alphabeta(state.play(move))` with no window at all. It still prunes further down.",
        "Put each move's value in a dict, find the largest, and list the moves that have it.",
    ),
    TIE_BUGS,
)

NODES_TO_BEAT = 4_000

LOSES_MOVES = Bug(
    "moves lost or repeated",
    "An order only rearranges. A square that is both a win and a corner must still come once.",
)
WORST_FIRST = Bug(
    "the best moves do not come first",
    "That is no better than 1 to 9. `sorted` puts small keys first, and False before True.",
)
NO_THREATS = Bug(
    "blind to threats",
    "A winning move does not always come first, though it is the likeliest of all to cause a cut."
    " If you meant it to, note that a `set` forgets the order of its items.",
)
NO_FAVOURITES = Bug(
    "all quiet moves count alike",
    "Early on there are no threats, and that is where the tree is widest. Try the centre first,"
    " and then the corners.",
)


def _weakness(orders: dict[Board, list[int]], nodes: int) -> Bug:
    if nodes >= count_nodes(full.alphabeta, Board()):
        return WORST_FIRST
    wins = {board: winning_squares(board, board.to_move) for board in orders}
    sees_wins = all(orders[board][0] in squares for board, squares in wins.items() if squares)
    return NO_FAVOURITES if sees_wins else NO_THREATS


def _examine_order(trial: Trial) -> str:
    orders = {}
    for board in (board for board in positions(Board()) if board.moves):
        answer = trial(board)
        if not isinstance(answer, Iterable):
            what = f"returned {written(answer)}, not a list of squares"
            raise trial.mistake(what, RETURNS_NONE if answer is None else None)
        orders[board] = list(answer)
        if not InAnyOrder(board.moves).allows(orders[board]):
            what = f"returned {written(orders[board])}, but the legal moves are {list(board.moves)}"
            raise trial.mistake(what, LOSES_MOVES)
    nodes = count_nodes(full.alphabeta, with_order(Board(), orders.__getitem__))
    result = f"With your order, alpha-beta visits {nodes:,} nodes from the empty board."
    if nodes >= NODES_TO_BEAT:
        aim = f"The aim is fewer than {NODES_TO_BEAT:,}."
        raise Mistake(f"{result} {aim}", _weakness(orders, nodes))
    return result


ORDER_MOVES = Exercise(
    "order_moves",
    _examine_order,
    (order_moves,),
    (
        "The rule player of lesson 01 had good instincts. Try its moves first, and the rest after.",
        "`winning_squares(board, board.to_move)` are the wins. With the other mark, the blocks.",
        "`sorted` keeps ties in their order. So sort `centre_first(board)` with a key that is 0 for"
        " a win, 1 for a block and 2 for anything else.",
    ),
    (LOSES_MOVES, WORST_FIRST, NO_THREATS, NO_FAVOURITES),
)
