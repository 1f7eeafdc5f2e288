"""Results that take too long to compute in a lesson. `python -m course measure` rebuilds them."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from tictactoe.errors import unknown_name

__all__ = ["measured"]

FOLDER = Path(__file__).parent

# Named curves, each from a number to a number.
Curves = dict[str, dict[float, float]]


def measured(name: str) -> Curves:
    """The stored curves of one experiment."""
    known = sorted(path.stem for path in FOLDER.glob("*.json"))
    if name not in known:
        raise unknown_name("experiment", name, known)
    stored: dict[str, Any] = json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))
    return {label: dict(points) for label, points in stored["curves"].items()}
