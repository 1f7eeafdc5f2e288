"""Run the lessons' long experiments again, and store their results."""

import inspect
import json
import os
from argparse import Namespace
from collections.abc import Callable
from statistics import fmean

from course.experiments import FOLDER, TRAINING_RUNS, Curves, connect_four, dqn, mcts, strength
from tictactoe.checks import unknown_name
from tictactoe.processes.isolation import in_processes
from tictactoe.runtime.files import write_atomically

SEEDS = range(5)
EXPERIMENTS: dict[str, Callable[[int], Curves]] = {
    "mcts-budget": mcts.by_budget,
    "mcts-c": mcts.by_c,
    "dqn-ablations": dqn.ablations,
    "dqn-online": dqn.online_ablations,
    "dqn-buffers": dqn.buffers,
    "dqn-loss": dqn.losses,
    "dqn-blunders": dqn.blunder_curves,
    "dqn-held-out": dqn.held_out,
    "strength-against-time": strength.against_time,
    "equal-time": strength.equal_time,
    "alphazero-generations": strength.generations,
    "card-depth": connect_four.by_depth,
    "card-iterations": connect_four.by_iterations,
}
# These write their own files, inside the tictactoe package.
SOLVED = {"opening-book": connect_four.opening_book, "card-positions": connect_four.card_positions}
NAMES = [*SOLVED, *EXPERIMENTS]


def rebuild(name: str) -> None:
    runs = list(in_processes(EXPERIMENTS[name], SEEDS, os.cpu_count() or 1))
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
    if name in TRAINING_RUNS:
        content["seeds"] = {
            label: [[round(run[label][x], 6) for x in curve] for run in runs]
            for label, curve in runs[0].items()
        }
    write_atomically(FOLDER / f"{name}.json", json.dumps(content, ensure_ascii=False) + "\n")


def measure(options: Namespace) -> None:
    for name in set(options.names) - set(NAMES):
        raise unknown_name("experiment", name, NAMES)
    for name in options.names or NAMES:
        print(f"Measuring {name}, which takes a few minutes", flush=True)
        SOLVED[name]() if name in SOLVED else rebuild(name)
