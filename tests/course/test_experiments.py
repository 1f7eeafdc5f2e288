"""The stored results are what the code gives today. Those on a clock are in benchmarks/."""

from statistics import fmean

import pytest

from course.experiments import connect_four, dqn, final_results, learning_curves, measured, strength
from course.experiments.__main__ import EXPERIMENTS, SEEDS
from course.experiments.mcts import blunders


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


def assert_like_the_stored_seeds(name, curves):
    """Another CPU trains a different network, so one run is held against the seeds' spread."""
    stored = final_results(name)
    for label, curve in curves.items():
        low, high, now = min(stored[label]), max(stored[label]), curve[max(curve)]
        margin = (high - low) + 0.2 * high + (0.002 if name == "dqn-loss" else 12)
        assert low - margin <= now <= high + margin, (label, now, stored[label])


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "dqn-ablations",
        "dqn-buffers",
        "dqn-loss",
        "dqn-held-out",
        pytest.param("alphazero-generations", marks=pytest.mark.thorough),
    ],
)
def test_one_seed_of_a_training_experiment(name):
    curves = EXPERIMENTS[name](0)
    assert {label: set(curve) for label, curve in curves.items()} == {
        label: set(curve) for label, curve in measured(name).items()
    }
    assert_like_the_stored_seeds(name, curves)


@pytest.mark.slow
@pytest.mark.thorough
def test_the_online_learner_with_and_without_replay(monkeypatch):
    monkeypatch.setattr(dqn, "SIGNS", {})
    monkeypatch.setattr(dqn, "PARTS", {"no replay": dqn.PARTS["no replay"]})
    assert_like_the_stored_seeds("dqn-online", dqn.online_ablations(0))


def test_a_stale_result_would_be_noticed():
    with pytest.raises(AssertionError):
        assert_like_the_stored_seeds("dqn-ablations", {"wrong sign": {1: 0}})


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
