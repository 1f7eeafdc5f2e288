"""Whether a busy machine changes a mark: the projects' answers, graded idle and under load."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.measuring import Result
from course.exercises.catalogue import BY_LESSON
from tests.course.classroom import command, lay_out, rows_of, with_project
from tests.course.project_answers import RIGHT

BUSY_LOOPS = 5
LESSONS = {names[0].removeprefix("project_"): lesson for lesson, names in BY_LESSON.items()}


def _graded(folder: Path, loops: int) -> tuple[dict[str, tuple[float, bool]], float]:
    """Each answer's mark and whether a limit stopped it, and the seconds. All share one core."""
    on_one_core = partial(os.sched_setaffinity, 0, [min(os.sched_getaffinity(0))])
    table, began = folder.with_name(f"{loops}.csv"), time.perf_counter()
    with ExitStack() as busy:
        for _ in range(loops):
            # In sessions of their own, or Linux would let the five share what one would get.
            endless = [sys.executable, "-c", "while True: pass"]
            loop = subprocess.Popen(endless, preexec_fn=on_one_core, start_new_session=True)
            busy.callback(busy.enter_context(loop).kill)
        command("grade", folder, "--csv", table, "--jobs", 1, preexec_fn=on_one_core)
    rows = rows_of(table)
    marks = {name: (float(row["total"]), "stopped" in row["notes"]) for name, row in rows.items()}
    return marks, time.perf_counter() - began


def run() -> Iterator[Result]:
    files = {f"{f}/a.ipynb": with_project(LESSONS[f.rpartition("_")[0]], f) for f in RIGHT}
    with tempfile.TemporaryDirectory() as scratch:
        folder = lay_out(Path(scratch, "class"), files)
        (idle, quick), (busy, slow) = _graded(folder, 0), _graded(folder, BUSY_LOOPS)
    same = sum(idle[file] == busy[file] == (RIGHT[file], False) for file in RIGHT)
    what = f"Answers with their own mark, idle and beside {BUSY_LOOPS} busy loops"
    yield Result(what, f"{same} of {len(RIGHT)}", "all", same == len(RIGHT))
    yield Result("The load's slowdown", f"{slow / quick:.1f}× ({slow:.0f} s against {quick:.0f} s)")
