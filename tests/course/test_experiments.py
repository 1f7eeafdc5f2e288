"""The stored results are what the code gives today. Those that vary by machine are benchmarks."""

from statistics import fmean

import pytest

from benchmarks.experiments import TRAINED
from course.experiments import connect_four, final_results, learning_curves, measured, strength
from course.experiments.mcts import blunders
from course.experiments.measuring import EXPERIMENTS, SEEDS
from tictactoe.neural.network_trainer import NetworkTrainer


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_each_experiment_is_stored(name):
    assert {len(runs) for runs in final_results(name).values()} == {len(SEEDS)}


def test_blunders_by_budget():
    runs = [blunders(seed, (10, 30)) for seed in SEEDS]
    for choice, curve in measured("mcts-budget").items():
        assert curve[30] == pytest.approx(fmean(run[choice][30] for run in runs))


def test_blunders_by_c():
    runs = [blunders(seed, (100,), c=0)["most visits"][100] for seed in SEEDS]
    assert measured("mcts-c")["100 iterations"][0] == pytest.approx(fmean(runs))


@pytest.mark.parametrize("name", TRAINED)
def test_a_training_experiment_has_the_stored_curves(name, monkeypatch):
    """Another CPU trains a different network, so benchmarks/ holds their numbers to account."""
    monkeypatch.setattr(NetworkTrainer, "run", lambda trainer: iter(()))
    curves = EXPERIMENTS[name](0)
    assert curves.keys() == measured(name).keys()
    if name == "dqn-held-out":
        assert curves["table"][0] == pytest.approx(final_results(name)["table"][0], abs=1e-3)


def test_those_on_a_clock_are_stored_for_todays_games_and_budgets():
    assert list(measured("equal-time")) == list(strength.GAMES)
    assert {tuple(curve) for curve in measured("strength-against-time").values()} == {
        strength.MILLISECONDS
    }


def test_the_curves_of_each_seed_end_at_the_final_results():
    for name, (games, runs) in learning_curves("alphazero-generations").items():
        assert [run[-1] for run in runs] == list(final_results("alphazero-generations")[name])
        assert {len(run) for run in runs} == {len(games)}


def test_the_report_cards_on_connect_four():
    for name, curve, x, spec in [
        ("card-depth", "open lines", 1, "alphabeta:1"),
        ("card-iterations", "MCTS", 40, "mcts-fast:40"),
    ]:
        now = fmean(connect_four.given_away(spec, seed) for seed in SEEDS)
        assert measured(name)[curve][x] == pytest.approx(now, abs=1e-3)
