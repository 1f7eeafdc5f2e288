"""Run the lessons' long experiments again, and store their results."""

from __future__ import annotations

import argparse
import inspect
import json
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean

from course.experiments import FOLDER, Curves, dqn, mcts, strength
from tictactoe.errors import unknown_name
from tictactoe.files import write_atomically

SEEDS = range(5)
EXPERIMENTS: dict[str, Callable[[int], Curves]] = {
    "mcts-budget": mcts.by_budget,
    "mcts-c": mcts.by_c,
    "dqn-ablations": dqn.ablations,
    "dqn-online": dqn.online_ablations,
    "dqn-loss": dqn.losses,
    "dqn-held-out": dqn.held_out,
    "strength-against-time": strength.against_time,
    "equal-time": strength.equal_time,
    "alphazero-generations": strength.generations,
}


def rebuild(name: str) -> None:
    with ProcessPoolExecutor() as pool:
        runs = list(pool.map(EXPERIMENTS[name], SEEDS))
    curves = {
        label: [[x, round(fmean(run[label][x] for run in runs), 4)] for x in curve]
        for label, curve in runs[0].items()
    }
    method = f"{inspect.getdoc(EXPERIMENTS[name])} The mean of seeds 0 to {SEEDS[-1]}."
    finals = {
        label: [round(run[label][max(curve)], 4) for run in runs]
        for label, curve in runs[0].items()
    }
    content = {"version": 1, "method": method, "curves": curves, "finals": finals}
    write_atomically(FOLDER / f"{name}.json", json.dumps(content, ensure_ascii=False) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser("python -m course measure", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(EXPERIMENTS)} (default: all)")
    names = parser.parse_args().names or list(EXPERIMENTS)
    for name in set(names) - set(EXPERIMENTS):
        parser.error(str(unknown_name("experiment", name, EXPERIMENTS)))
    for name in names:
        print(f"Measuring {name}, which takes a few minutes", flush=True)
        rebuild(name)


if __name__ == "__main__":
    main()
