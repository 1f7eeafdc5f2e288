from statistics import fmean

import pytest

from course.experiments import final_results, measured
from course.experiments.__main__ import EXPERIMENTS, SEEDS
from course.experiments.mcts import blunders


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_each_experiment_is_stored(name):
    assert {len(runs) for runs in final_results(name).values()} == {len(SEEDS)}


def test_the_stored_blunders_are_what_the_code_gives_today():
    runs = [blunders(seed, (10, 30)) for seed in SEEDS]
    for choice, curve in measured("mcts-budget").items():
        assert curve[30] == pytest.approx(fmean(run[choice][30] for run in runs))
