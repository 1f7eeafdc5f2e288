import pytest
from hypothesis import given

from tests.oracle import brute_force, late_boards, unfinished
from tictactoe import Board, Rules, TooLarge, make_agent, play_game
from tictactoe.agents import SearchAgent


def quickest_best(board):
    value, plies = brute_force(board)
    results = {move: brute_force(board.play(move)) for move in board.moves}
    return [m for m, (v, p) in results.items() if v == -value and (not value or p == plies - 1)]


def test_alphabeta_takes_the_quickest_win_and_the_slowest_loss_whatever_the_seed():
    # A seed only picks among `choices`, so this covers every seed.
    agents = [make_agent("alphabeta", seed) for seed in range(3)]
    for board in unfinished():
        assert agents[0].choices(board) == quickest_best(board)
        assert all(agent(board) in quickest_best(board) for agent in agents)


@pytest.mark.parametrize("spec", ["alphabeta", "minimax"])
@given(board=late_boards(6).filter(lambda board: board.moves))
def test_searchers_are_exact_under_other_rules(spec, board):
    agent = make_agent(spec)
    assert agent.choices(board) == agent.scores(board).best == quickest_best(board)


def test_scores_say_how_soon():
    labels = make_agent("alphabeta").scores(Board.parse("XO./X.O/.XO")).labels
    assert labels == {3: "draw", 5: "lose in 1", 7: "win in 1"}


def test_one_seed_gives_one_game():
    games = [play_game("random", "alphabeta", seed=seed).moves for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("alfabeta", "did you mean 'alphabeta'"),
        ("", "choose from"),
        ("alphabeta:0", "from 1 to 361, not 0"),
        ("alphabeta:-2", "not -2"),
        ("alphabeta:--2", "not '--2'"),
        ("alphabeta:2:3", "not '2:3'"),
        ("minimax:", "whole number"),
        ("random:3", "nothing after the colon"),
        (None, "is text"),
    ],
)
def test_a_bad_spec_names_its_cause(spec, cause):
    with pytest.raises(ValueError, match=cause):
        make_agent(spec)


@pytest.mark.parametrize("spec", ["random", "rules", "minimax", "alphabeta"])
def test_a_finished_game_has_no_move(spec):
    with pytest.raises(ValueError, match="game is over"):
        make_agent(spec)(Board.parse("XXX/OO./..."))


@pytest.mark.parametrize(
    ("spec", "rules"),
    [("minimax", Rules.in_a_row(4, 4, 4)), ("alphabeta", Rules.connect_four())],
)
def test_an_agent_refuses_what_it_cannot_finish(spec, rules):
    with pytest.raises(TooLarge, match="a depth"):
        make_agent(spec)(Board(rules))


def test_a_search_that_returns_nothing_is_named():
    with pytest.raises(ValueError, match="returned None"):
        SearchAgent(lambda state: None)(Board())
