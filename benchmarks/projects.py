"""The projects' checks: whether a right answer keeps its score, whatever the seed."""

from __future__ import annotations

import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.measuring import Result
from course.exercises.catalogue import task_named
from course.exercises.checking import judge
from tests.course.project_answers import RIGHT, answer

SEEDS = range(10)


def _checked(file: str, seed: int) -> tuple[float, float]:
    project, began = task_named(f"project_{file.rpartition('_')[0]}"), time.process_time()
    return judge(project, answer(file), seed=seed).score, time.process_time() - began


def run() -> Iterator[Result]:
    with ProcessPoolExecutor(2) as pool:
        for file, wanted in RIGHT.items():
            scores, seconds = zip(*pool.map(partial(_checked, file), SEEDS), strict=True)
            kept = scores.count(wanted)
            measured = f"{kept} of {len(SEEDS)}, in at most {max(seconds):.0f} s of CPU time"
            yield Result(f"`{file}` scores {wanted}", measured, "all", kept == len(SEEDS))
