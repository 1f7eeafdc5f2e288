"""Grading made-up Canvas downloads of 50 and of 200 students, each with lessons 02 and 03."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.measuring import Result, released, time_and_memory
from course.exercises.catalogue import BY_LESSON
from tests.course.classroom import lay_out, rows_of, solved

UNCONFINED = "d6e5c21"
WRONG = {
    "back_up": ("return ", "return not "),
    "min_value": ("-state.outcome", "state.outcome"),
    "negamax": ("-my_", "my_"),
    "best_move": ("max(", "min("),
    "quick_negamax": ("1 + ", ""),
    "cuts": ("return ", "return not "),
    "alphabeta": ("-beta, -alpha", "-alpha, -beta"),
    "best_moves": ("max(", "min("),
    "order_moves": ("return ", "return board.moves or "),
}
ENDLESS = {"quick_negamax": ("    if board", "    while True: pass\n    if board")}


def _graded(scratch: Path, size: int, source: Path | None = None) -> tuple[float, float, int]:
    """Seconds, megabytes, and how many students got exactly their marks."""
    rng, files, expected = Random(0), {}, {}
    for number in range(1, size + 1):
        changes = {name: WRONG[name] for name in WRONG if rng.random() < 0.1}
        changes |= ENDLESS if number % 40 == 20 else {}
        expected[str(number)] = [str(int(name not in changes)) for name in WRONG]
        for lesson in (2, 3):
            own = {name: changes[name] for name in BY_LESSON[lesson] if name in changes}
            # No two students' answers are the same text.
            text = solved(lesson, **own).replace("def my_", f"student = {number}\\ndef my_")
            files[f"student_{number}_{number}{lesson}_homework.ipynb"] = text
    download, table = lay_out(scratch / f"{size}.zip", files), scratch / f"{size}.csv"
    command = ["course.grading"] if source else ["course.cli", "grade"]
    cost = time_and_memory(*command, download, "--csv", table, "--jobs", 2, cwd=source)
    rows = rows_of(table, "id")
    return *cost, sum([rows[n][name] for name in WRONG] == expected[n] for n in expected)


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as scratch:
        (short, little, _), (long, much, right) = (_graded(Path(scratch), n) for n in (50, 200))
        before, *_ = _graded(Path(scratch), 200, released(UNCONFINED, Path(scratch, "release")))
    yield Result("Students marked as expected", f"{right} of 200", "all", right == 200)
    yield Result("Grading 200 students", f"{long / 60:.1f} min", "at most 15", long <= 900)
    measured = f"{long / before:.2f}× ({long:.0f} s against {before:.0f} s)"
    yield Result(
        "Against the release that confined nothing", measured, "at most 1.5×", long <= 1.5 * before
    )
    measured = f"{long / short:.1f}× ({short:.0f} s, {long:.0f} s)"
    yield Result("Time from 50 students to 200", measured, "at most 4.4×", long <= 4.4 * short)
    measured = f"{much / little:.2f}× ({little:.0f} MB, {much:.0f} MB)"
    yield Result("Peak memory, likewise", measured, "at most 1.25×", much <= 1.25 * little)
