"""The stored experiments that depend on the machine, by a clock or a network: do they hold?"""

from __future__ import annotations

from collections.abc import Iterator
from statistics import fmean

from benchmarks.measuring import Result
from course.experiments import final_results, measured
from course.experiments.measuring import EXPERIMENTS
from course.experiments.measuring import SEEDS as STORED_SEEDS
from course.experiments.strength import against_time, equal_time
from tictactoe.processes.isolation import in_processes

SEEDS = range(2)
# In percentage points. Twenty games are few, and a slower machine shifts every result.
MARGIN = 30
TRAINED = [name for name in EXPERIMENTS if name.startswith(("dqn-", "alphazero-"))]


def _trained_again(name: str) -> Result:
    """Every seed again. The mean at each curve's end must lie within the stored seeds' range."""
    stored = final_results(name)
    runs = list(in_processes(EXPERIMENTS[name], STORED_SEEDS, 2))
    ends = {label: fmean(run[label][max(run[label])] for run in runs) for label in stored}
    held = sum(min(stored[at]) <= round(end, 4) <= max(stored[at]) for at, end in ends.items())
    return Result(f"{name}: curves that hold", f"{held} of {len(ends)}", "all", held == len(ends))


def run() -> Iterator[Result]:
    yield from map(_trained_again, TRAINED)

    runs = [equal_time(seed) for seed in SEEDS]
    for game, stored in final_results("equal-time").items():
        now, then = fmean(run[game][20] for run in runs), fmean(stored)
        target = f"within {MARGIN} of the stored {then:.0f}%"
        yield Result(
            f"MCTS at equal time: {game}", f"{now:.0f}%", target, abs(now - then) <= MARGIN
        )

    runs = [against_time(seed) for seed in SEEDS]
    fast, slow = (fmean(y for run in runs for y in run[k].values()) for k in ("mcts-fast", "mcts"))
    curves = measured("strength-against-time")
    lead = fmean(curves["mcts-fast"].values()) - fmean(curves["mcts"].values())
    what, target = "Compiled MCTS's lead over plain", f"within {MARGIN} of the stored {lead:.0f}"
    yield Result(what, f"{fast - slow:.0f} points", target, abs(fast - slow - lead) <= MARGIN)
