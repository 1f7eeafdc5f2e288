from functools import partial
from itertools import count
from math import inf

import pytest
from hypothesis import given, strategies

from tests.oracle import brute_force, late_boards, unfinished
from tictactoe import Board, NumberTree, Rules, TooLarge, audit, make_agent
from tictactoe.agents import SearchAgent, on_the_clock
from tictactoe.game import Nim
from tictactoe.search import deepen, depth_limited, expectimax, no_idea, open_lines, squash
from tictactoe.search.engine import TableSearch
from tictactoe.search.heuristics import weighted_lines


def plain(board, depth):
    """Minimax with no pruning, no table and no ordering, scored as the agents score."""
    if board.outcome is not None:
        return board.outcome * (1 + board.empties)
    if depth == 0:
        return squash(open_lines(board))
    return max(-plain(board.play(move), depth - 1) for move in board.moves)


@pytest.mark.parametrize(("depth", "blunders"), [(3, 275), (4, 113), (5, 45), (6, 0)])
def test_the_published_depth_table(depth, blunders):
    listed = SearchAgent(partial(depth_limited, depth=depth - 1, heuristic=no_idea))
    assert len(audit(listed).blunders) == blunders


def test_a_warm_table_changes_no_value_on_3x3():
    table = TableSearch(weighted_lines())
    for window in ((-1, 0), (2, 3), (-0.5, 0.5)):
        for board in unfinished():
            table.value(board, inf, *window)
    for board in unfinished():
        value, plies = brute_force(board)
        assert table.value(board) == value * (1 + board.empties - plies)


WARM = {depth: make_agent(f"alphabeta:{depth}") for depth in range(1, 5)}


@given(late_boards(11).filter(lambda board: board.moves), strategies.integers(1, 4))
def test_a_warm_table_changes_no_score_under_other_rules(board, depth):
    values = {move: -plain(board.play(move), depth - 1) for move in board.moves}
    assert WARM[depth].choices(board) == [m for m in values if values[m] == max(values.values())]
    assert WARM[depth].scores(board).values == pytest.approx(values)


@given(late_boards(16))
def test_the_fast_heuristic_is_the_listed_one(board):
    assert weighted_lines()(board) == open_lines(board)
    assert weighted_lines([2, 5, 7, 11])(board) == open_lines(board, [2, 5, 7, 11])


def test_open_lines_by_hand():
    assert open_lines(Board().play(5)) == -4
    assert open_lines(Board.parse("X.O/.X./..O")) == 3 - 4


def test_no_weight_outranks_a_win():
    assert make_agent("alphabeta:1", weights=[1e9, 1e9]).choices(Board.parse("XOO/X../...")) == [7]


def test_four_by_four_at_depth_ten_stays_small():
    agent = make_agent("alphabeta:10")
    agent(Board(Rules.in_a_row(4, 4, 4)))
    assert agent.table.nodes < 600_000


@pytest.fixture
def ticking(monkeypatch):
    """A clock that moves a millisecond at each look, so that no test depends on real time."""
    clock = partial(next, (tick / 1000 for tick in count()))
    monkeypatch.setattr("tictactoe.search.engine.monotonic", clock)
    monkeypatch.setattr("tictactoe.agents.timed.monotonic", clock)


def test_more_time_goes_deeper_and_plays_as_that_depth_does(ticking):
    board, depths = Board(Rules.connect_four()).play(39), []
    for seconds in (0.001, 0.2, 5):
        agent = make_agent(f"alphabeta:{seconds}s")
        move = agent(board)
        assert move in make_agent(f"alphabeta:{agent.depth_reached}").choices(board)
        depths.append(agent.depth_reached)
    assert 1 == depths[0] < depths[1] < depths[2]
    assert deepen(Board().play(1), on_the_clock(60)) == 5


def test_expectimax():
    assert expectimax(NumberTree([[3, 12, 9], [2, 4, 6]])) == 8
    assert expectimax(Board()) == pytest.approx(191 / 192)
    agent = make_agent("expectimax")
    for board in unfinished()[200::50]:
        assert max(agent.scores(board).values.values()) == pytest.approx(expectimax(board))
    assert audit("expectimax").verdict == "can be beaten as O"


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: depth_limited(Board(), -1, no_idea), "depth must be"),
        (lambda: make_agent("alphabeta:0s"), "seconds must be"),
        (lambda: make_agent("alphabeta:-1s"), "seconds must be"),
        (lambda: make_agent("expectimax:1000"), "from 1 to 361"),
        (lambda: make_agent("alphabeta", weights="13"), "list of numbers"),
        (lambda: make_agent("alphabeta", wieghts=[1]), "did you mean 'weights'"),
        (lambda: make_agent("alphabeta", heuristic=3), "must be a function"),
        (lambda: make_agent("random", c=1), "takes no options"),
        (lambda: make_agent("alphabeta:1s")(Board.parse("XXX/OO./...")), "game is over"),
    ],
)
def test_bad_settings(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt()


@pytest.mark.parametrize("spec", ["alphabeta:40", "expectimax:12"])
def test_an_absurd_depth_is_refused(spec):
    with pytest.raises(TooLarge, match="a depth below"):
        make_agent(spec)(Board(Rules.connect_four()))


@pytest.mark.parametrize("spec", ["minimax:1", "alphabeta:1"])
@pytest.mark.parametrize(
    "guess, label",
    [(1e6, "−1,000,000"), (1e12, "≤ −10M"), (1e17, "≤ −10M"), (-1e300, "≥ +10M")],
)
def test_a_huge_guess_is_shown_as_a_guess(spec, guess, label):
    agent = make_agent(spec, heuristic=lambda board: guess)
    assert set(agent.scores(Board(Rules.connect_four())).labels.values()) == {label}


def test_a_huge_guess_never_equals_a_win():
    agent, nim = make_agent("alphabeta:1", heuristic=lambda state: -1e30), Nim((2,))
    assert agent.choices(nim) == [(0, 2)]
    assert agent.scores(nim).labels == {(0, 1): "+0.999", (0, 2): "+1"}
    assert depth_limited(nim, 0, lambda state: 1e30) < 1
