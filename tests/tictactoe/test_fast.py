import os
import signal
import subprocess
import sys
from random import Random

import pytest
from hypothesis import given, settings, strategies

from course.experiments.mcts import unlike_positions
from tests.oracle import brute_force, late_boards
from tictactoe import Board, Rules, TooLarge, make_agent, play_game, solve
from tictactoe.fast import mcts
from tictactoe.fast.solver import value_of
from tictactoe.sampling import Node, grow, random_play_score
from tictactoe.search import forced_moves, table_search, up_to_symmetry, with_moves
from tictactoe.solving.solver import solve_readably

running_boards = late_boards(9).filter(lambda board: board.moves)


@settings(max_examples=300)
@given(running_boards)
def test_the_solver_and_the_shortcuts_agree_with_brute_force(board):
    value = brute_force(board)[0]
    assert value_of(board, 10**7) == value
    assert table_search(with_moves(up_to_symmetry(board), forced_moves), {}) == value


@strategies.composite
def invented_games(draw):
    """Any lines at all, so that no shortcut can lean on their shape."""
    squares = strategies.sets(strategies.integers(1, 8), min_size=1, max_size=4)
    lines = tuple(map(tuple, draw(strategies.lists(squares, min_size=1, max_size=6))))
    return Board(
        Rules(4, 2, lines, draw(strategies.booleans())), draw(strategies.sampled_from("XO"))
    )


@given(invented_games())
def test_the_solver_on_invented_rules(board):
    assert value_of(board, 10**7) == brute_force(board)[0]


def quiet_position(rules, empties, rng):
    board = Board(rules, rng.choice("XO"))
    while board.empties > empties:
        safe = [move for move in board.moves if not board.play(move).winner]
        board = board.play(rng.choice(safe)) if safe else Board(rules)
    return board


@pytest.mark.parametrize(
    ("rules", "empties"),
    [
        (Rules.connect_four(), 16),
        (Rules.connect_four(4, 4), 15),
        (Rules.in_a_row(4, 4, 3), 14),
        (Rules.in_a_row(5, 5, 4), 17),
        (Rules.in_a_row(8, 8, 7), 14),
    ],
)
def test_the_solvers_agree_in_mid_game(rules, empties):
    rng = Random(0)
    for board in (quiet_position(rules, empties, rng) for _ in range(25)):
        assert value_of(board, 10**8) == solve_readably(board, 10**9)


@pytest.mark.parametrize(("size", "value"), [((6, 4, 4), 0), ((5, 5, 4), 0), ((6, 5, 4), 1)])
def test_the_larger_published_results(size, value):
    assert solve(Board(Rules.in_a_row(*size))) == value


def test_a_spent_budget_is_not_an_answer():
    with pytest.raises(TooLarge, match="not solved within 1,000 nodes"):
        solve(Board(Rules.in_a_row(5, 5, 4)), nodes=1000)


@settings(max_examples=60)
@given(running_boards)
def test_mcts_tallies_add_up_under_any_rules(board):
    tallies = mcts.search(board, 500, None, 2**0.5, 1)
    assert sorted(tallies) == list(board.moves) and sum(n for n, _ in tallies.values()) == 500
    for move, (visits, total) in tallies.items():
        outcome = board.play(move).outcome
        assert 0 <= total <= visits and (outcome is None or total == visits * (1 - outcome) / 2)


def test_its_rollouts_are_uniform():
    # With one iteration for each move, each tally is a single rollout.
    runs = [mcts.search(Board(), 9, None, 1, Random(seed).getrandbits(63)) for seed in range(4000)]
    for move in (1, 2, 5):
        mean = sum(run[move][1] for run in runs) / len(runs)
        assert mean == pytest.approx(float(random_play_score(Board().play(move))), abs=0.03)


def test_it_spreads_its_visits_as_the_readable_search_does():
    trap = Board.parse("OX./.X./...")
    grow(root := Node(trap), 20_000, rng=Random(0))
    tallies = mcts.search(trap, 20_000, None, 2**0.5, 12345)
    assert all(tallies[c.move][0] == pytest.approx(c.visits, rel=0.25) for c in root.children)


def test_it_blunders_nowhere_and_a_seed_gives_one_game():
    agent = make_agent("mcts-fast", 0)
    assert all(-solve(board.play(agent(board))) == solve(board) for board in unlike_positions())
    start = Board(Rules.in_a_row(19, 19, 5))
    games = [play_game("mcts-fast:400", "random", start, seed) for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


def test_a_full_tree_stops_growing(monkeypatch):
    monkeypatch.setattr(mcts, "MOST_NODES", 100)
    assert make_agent("mcts-fast:5000", 0)(Board.parse("XX./OO./...")) == 3


@pytest.mark.parametrize("line", ["play -pX mcts-fast:900000000"])
def test_the_first_use_announces_its_compile_and_ctrl_c_gets_through(line, tmp_path):
    command = [sys.executable, "-m", "tictactoe", *line.split()]
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    process = subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )
    assert process.stderr.readline().startswith("Compiling the fast")
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(6)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=60)[1] and process.returncode == 130


def test_the_solver_returns_to_python_between_batches(monkeypatch):
    def interrupt(done, budget):
        assert done <= 1000
        raise KeyboardInterrupt

    monkeypatch.setattr("tictactoe.fast.solver.NODES_A_BATCH", 1000)
    hard = Board(Rules.in_a_row(5, 5, 4))
    with pytest.raises(KeyboardInterrupt):
        solve(hard, progress=interrupt)
    assert solve(hard) == 0
