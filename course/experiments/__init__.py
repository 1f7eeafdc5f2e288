"""Results that take too long to compute in a lesson. `python -m course measure` rebuilds them."""

import json
from pathlib import Path
from typing import Any

from tictactoe.checks import unknown_name

__all__ = ["final_results", "learning_curves", "measured"]

FOLDER = Path(__file__).parent
STORED = sorted(path.stem for path in FOLDER.glob("*.json"))
# These keep each seed's whole curve.
TRAINING_RUNS = ("alphazero-generations", "dqn-blunders", "dqn-loss")

# Named curves, each from a number to a number.
Curves = dict[str, dict[float, float]]


def measured(name: str) -> Curves:
    """The stored curves of one experiment, each the mean over its seeds."""
    return {label: dict(points) for label, points in _stored(name)["curves"].items()}


def final_results(name: str) -> dict[str, list[float]]:
    """Where each curve ended, for each seed."""
    return dict(_stored(name)["finals"])


def learning_curves(name: str) -> dict[str, tuple[list[float], list[list[float]]]]:
    """For each curve of a training run: the games played, and a row of results for each seed."""
    if name not in TRAINING_RUNS:
        raise unknown_name("training run", name, TRAINING_RUNS)
    rows = _stored(name)["seeds"]
    return {label: (list(curve), rows[label]) for label, curve in measured(name).items()}


def _stored(name: str) -> dict[str, Any]:
    if name not in STORED:
        raise unknown_name("experiment", name, STORED)
    stored: dict[str, Any] = json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))
    return stored
