"""How soon the live views answer, in real JupyterLab."""

from __future__ import annotations

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Result
from tests.browser.lab import press, running_lab, settled

MOST_MILLISECONDS = 100
IMPORTS = "from tictactoe import *; from tictactoe.search import *; from widgets import *"

# From the click until the view is at rest again and the next frame has been painted.
TIME_A_CLICK = """async (view, selector) => {
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const start = performance.now();
    view.querySelector(selector).dispatchEvent(new MouseEvent("click", { bubbles: true }));
    do await frame(); while (view.ariaBusy === "true");
    return performance.now() - start;
}"""


def _result(what: str, times: list[float]) -> Result:
    median, slow = statistics.median(times), statistics.quantiles(times, n=10)[-1]
    measured = f"median {median:.0f} ms, nine in ten within {slow:.0f} ms"
    return Result(what, measured, f"under {MOST_MILLISECONDS} ms", median < MOST_MILLISECONDS)


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as home, running_lab(Path(home)) as lab:
        for side, k in ((3, 3), (15, 5)):
            cell = f"play('random', Board(Rules.in_a_row({side}, {side}, {k})), seed=1)"
            with lab.scratch(IMPORTS, cell) as notebook:
                view, times = settled(notebook.views.first), []
                for _ in range(20):
                    times += [view.evaluate(TIME_A_CLICK, '[aria-label$="empty"]') for _ in "ab"]
                    press(view, "New game")
            yield _result(f"A click on {side}×{side}, until a random player's reply shows", times)
        with lab.scratch(IMPORTS, "show_tree(alphabeta, Board(), step=0)") as notebook:
            view = settled(notebook.views.first)
            times = [view.evaluate(TIME_A_CLICK, ".stepper .primary") for _ in range(40)]
        yield _result("A step through the tree of the whole game", times)
