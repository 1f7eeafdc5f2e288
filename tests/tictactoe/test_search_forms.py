"""However a right search is written, no label of its tree is false, and its agent plays well."""

from itertools import cycle
from math import inf
from random import Random

import pytest

from tests.oracle import brute_force, unfinished
from tests.search_forms import Form, all_forms
from tictactoe import Board
from tictactoe.agents import SearchAgent
from tictactoe.search import trace
from tictactoe.tracing.outline import SearchOutline
from widgets.tree.narration import Narration
from widgets.tree.phrases import finding


def worth(board, win, ply):
    """To the mover, on the search's own scale."""
    value, plies = brute_force(board)
    return value and value * {"1": 1, "10": 10, "inf": inf, "10 - ply": 10 - ply - plies}[win]


def windows_of(board, hard, win, window, order, ply=0):
    """A plain negamax's value and, by their moves from here, the windows of the nodes it opens."""
    if not board.moves:
        return worth(board, win, ply), {}
    (alpha, beta), found = window, {(): window}
    best = alpha if hard else -inf
    for move in order(board):
        value, below = windows_of(board.play(move), hard, win, (-beta, -alpha), order, ply + 1)
        found |= {(move, *route): inner for route, inner in below.items()}
        alpha = max(alpha, best := max(best, -value))
        if alpha >= beta:
            return beta if hard else best, found
    return best, found


def routes_of(node, route=()):
    yield route, node
    for child in node.children:
        yield from routes_of(child, (*route, child.move))


def audit(form, board):
    space, plain = form.build(), form.build()
    found, result = trace(space["top"], board), plain["top"](board)
    assert (space["calls"], space["memo"]) == (plain["calls"], plain["memo"])
    assert not found.doubt and found.value == worth(board, form.win, 0)

    for node in found.root.walk():
        low, high = node.range
        assert low <= worth(node.state, form.win, node.ply) <= high
        assert node.kind != "horizon"
    drawn = [node for node in found.root.walk() if node.kind != "pruned"]
    if form.extra != "cache":
        assert [node.state for node in drawn[form.top.endswith("move") :]] == plain["calls"]
    if form.extra != "cache" or form.cut == "none":
        assert all(node.is_proved for node in drawn)
    if form.cut == "none":
        assert len(drawn) == len(list(found.root.walk()))
        assert not any(node.window for node in drawn)
    elif form.extra != "ranked":
        audit_windows(form, found)

    best = [m for m in board.moves if -brute_force(board.play(m))[0] == brute_force(board)[0]]
    if form.top.endswith("move"):
        assert found.move == result
    outline = SearchOutline(found)
    root = outline.show(set(outline.row_by_row()))
    ending = {1: "and wins", 0: "and draws", -1: "but loses"}[brute_force(board)[0]]
    titles = tuple(f"{board.to_move} plays square {move} {ending}." for move in best)
    assert finding(outline, root).endswith(titles)
    assert Narration(outline, root).steps
    assert set(SearchAgent(form.build()["top"]).choices(board)) <= set(best)


def audit_windows(form, found):
    starts = found.root.children if form.top.endswith("move") else [found.root]
    for start in starts:
        _, windows = windows_of(
            start.state, form.cut == "hard", form.win, (-inf, inf), lambda b: b.moves, start.ply
        )
        for route, node in routes_of(start):
            if node.kind == "searched":
                # A window of other names is known as one only if it is seen to narrow.
                is_unseen = node.window is None and form.names != "alpha beta"
                assert is_unseen or node.window == windows[route]


def audit_a_sample(forms, most_empty, seed):
    rng = Random(seed)
    boards = [board for board in unfinished() if board.empties <= most_empty]
    rng.shuffle(boards)
    for form, board in zip(rng.sample(all_forms(), forms), cycle(boards)):
        try:
            audit(form, board)
        except AssertionError as error:
            error.add_note(f"{form} on {board}\n{form.source()}")
            raise


def test_a_sample_of_forms():
    audit_a_sample(80, 4, seed=0)


@pytest.mark.slow
def test_many_forms():
    audit_a_sample(1500, 5, seed=1)


def test_a_tree_whose_leaves_all_fall_to_one_side():
    audit(Form(cut="hard"), Board.parse("O.O/.X./.XX"))
