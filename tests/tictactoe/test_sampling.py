from fractions import Fraction
from random import Random
from statistics import fmean

import pytest
from hypothesis import given, settings

from course.experiments.mcts import unlike_positions
from tests.oracle import brute_force, late_boards
from tictactoe import Board, NumberTree, Rules, TooLarge, audit, make_agent, play_game
from tictactoe.errors import collecting_notices
from tictactoe.sampling import (
    Node,
    Phases,
    choose_arm,
    grow,
    mcts,
    random_play_score,
    regret,
    rollout,
    ucb1,
    uct,
)

TRAP = Board.parse("OX./.X./...")


def walk(node):
    yield node
    for child in node.children:
        yield from walk(child)


def test_random_play_has_the_published_odds():
    # Whoever "moved into" the empty board is O.
    exact = Fraction(121, 420) + Fraction(8, 63) / 2
    assert random_play_score(Board()) == exact
    rng = Random(0)
    assert fmean(rollout(Board(), rng) for _ in range(20_000)) == pytest.approx(exact, abs=0.012)


def test_exact_averages_still_blunder_in_222_positions():
    assert len(audit("flat:exact").blunders) == 222


def test_ucb1_by_hand_and_its_regret_bends():
    assert ucb1(3, 4, 10) == pytest.approx(0.75 + 1.07298, abs=1e-5)
    assert choose_arm([5, 0, 0], [5, 1, 0]) == 2
    curve = regret(choose_arm, [0.3, 0.7], 2000, runs=20, seed=0)
    assert curve[2000] - curve[1000] < curve[1000] / 2
    assert regret(lambda totals, visits: 0, [0.3, 0.7], 100)[100] == pytest.approx(40)


@settings(max_examples=40)
@given(late_boards(9).filter(lambda board: board.moves))
def test_every_tally_adds_up(board):
    grow(root := Node(board), 300, rng=Random(0))
    assert root.visits == 300
    for node in walk(root):
        assert sorted(node.untried + [c.move for c in node.children]) == list(node.state.moves)
        if node.state.outcome is not None:
            assert node.total == node.visits * (1 - node.state.outcome) / 2
            continue
        own_rollouts = node.visits - sum(child.visits for child in node.children)
        own_score = node.total - sum(child.visits - child.total for child in node.children)
        assert own_rollouts == (node is not root) and 0 <= own_score <= own_rollouts


def test_the_default_blunders_nowhere_in_a_sample():
    agent = make_agent("mcts", seed=0)
    for board in [TRAP, *Random(0).sample(unlike_positions(), 40)]:
        assert -brute_force(board.play(agent(board)))[0] == brute_force(board)[0]


@pytest.mark.parametrize("spec", ["mcts:50", "flat:5"])
def test_one_seed_gives_one_game_even_if_scores_are_asked_for(spec):
    def curious(agent):
        return lambda board: agent.scores(board) and agent(board)

    start = Board(Rules.connect_four())
    games = [
        play_game(wrap(make_agent(spec, seed)), make_agent("random", 0), start)
        for wrap, seed in ((curious, 1), (lambda agent: agent, 1), (curious, 2))
    ]
    assert games[0] == games[1] != games[2]


def test_the_tree_is_kept_across_both_moves_and_dropped_otherwise():
    agent = make_agent("mcts:500", seed=0)
    board = Board().play(agent(Board()))
    old = next(node for node in walk(agent.tree) if node.state == board).children[0]
    visits = old.visits
    agent(old.state)
    assert agent.tree is old and old.parent is None
    assert (agent.visits_kept, old.visits) == (visits, visits + 500)
    for elsewhere in (Board(), Board(first="O"), Board(Rules.connect_four())):
        agent(elsewhere)
        assert agent.visits_kept == 0 and agent.tree.state == elsewhere


def test_a_kept_tree_never_outgrows_the_memory_limit(monkeypatch):
    monkeypatch.setattr("tictactoe.agents.sampling.most_nodes", lambda state: 1100)
    agent, board, kept = make_agent("mcts:1000", seed=0), Board(), []
    while board.moves:
        board = board.play(agent(board))
        kept.append(agent.visits_kept)
        assert agent.tree.visits <= 1100
    assert kept.count(0) > 1


def test_an_interrupted_search_leaves_no_tree():
    scores = iter([0.5] * 30)
    agent = make_agent("mcts:20", phases=Phases(simulate=lambda state, rng: next(scores)))
    agent(Board())
    with pytest.raises(StopIteration):
        agent(Board())
    assert agent.tree is None


def test_the_nearer_win_is_taken():
    easy = Board.parse("XOO/X../...")
    assert {make_agent("mcts:2000", seed, final="nearer")(easy) for seed in range(5)} == {7}
    fork = Board.parse("XO./.../...")
    move = make_agent("mcts:5000", 0, final="nearer")(fork)
    assert brute_force(fork.play(move)) == (-1, 4)


def test_the_rule_and_the_final_choice_can_be_replaced():
    def last(node):
        return max(node.children, key=lambda child: child.move)

    def first_is_best(state, rng):
        return float(state[1] == "X" and state.empties == 8)

    options = {"rule": last, "phases": Phases(simulate=first_is_best)}
    assert make_agent("mcts:12", **options)(Board()) == 9
    assert make_agent("mcts:9", final="mean", **options)(Board()) == 1


def test_a_budget_in_time(monkeypatch):
    ticks = iter(range(10**6))
    monkeypatch.setattr("tictactoe.sampling.budget.monotonic", lambda: next(ticks) / 100)
    agent = make_agent("mcts:0.255s")
    agent(Board())
    assert agent.tree.visits == 26


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: make_agent("mcts:0"), "from 1 to 10,000,000, not 0"),
        (lambda: make_agent("mcts:-5"), "not -5"),
        (lambda: make_agent("mcts:99999999999"), "from 1 to 10,000,000"),
        (lambda: make_agent("mcts:9999s"), "seconds must be"),
        (lambda: make_agent("flat:0"), "the rollouts"),
        (lambda: make_agent("mcts", c=-1), "c must be"),
        (lambda: make_agent("mcts", c=float("nan")), "c must be"),
        (lambda: make_agent("mcts", final="visit"), "did you mean 'visits'"),
        (lambda: make_agent("mcts")(Board.parse("XXX/OO./...")), "game is over"),
        (lambda: grow(Board()), "Node"),
        (lambda: Phases(select=3), "select must be a function"),
        (
            lambda: regret(lambda totals, visits: 7, [0.1, 0.2], 5),
            "returned 7, not the index of an arm",
        ),
    ],
)
def test_bad_settings(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt()


def test_a_budget_that_would_fill_the_memory_is_refused():
    with pytest.raises(TooLarge, match="use at most"):
        make_agent("mcts:1000000")(Board(Rules.in_a_row(19, 19, 5)))


@pytest.mark.parametrize("c", [0, 0.5, 2])
def test_uct_takes_the_highest_ucb1(c):
    grow(root := Node(TRAP), 500, rng=Random(0))
    for node in (node for node in walk(root) if node.children):
        scores = {child: ucb1(child.total, child.visits, node.visits, c) for child in node.children}
        assert scores[uct(node, c)] == pytest.approx(max(scores.values()))


@pytest.mark.parametrize(
    "search",
    [
        lambda state: mcts(state, 50, Random(0)),
        lambda state: grow(Node(state), 50, rng=Random(0)),
        lambda state: list(map(make_agent("mcts:50", 0), [state, state])),
    ],
)
def test_every_way_to_run_mcts_gives_one_notice_of_outcomes_beyond_one(search):
    # In the second, the means all stay between 0 and 1.
    for branches in ([[30, 120], [20, 40]], [[1.5, -1], [0, 0]]):
        with collecting_notices() as notices:
            search(NumberTree(branches))
        assert len(notices) == 1 and "from −1 to 1" in notices[0]
    with collecting_notices() as notices:
        search(NumberTree([[1, -1], [0.5, 0]]))
    assert not notices


def test_a_mean_of_large_outcomes_is_not_written_as_a_share():
    assert make_agent("flat:5").scores(NumberTree([9, -3])).labels == {1: "5", 2: "−1"}
