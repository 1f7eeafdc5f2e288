"""Run All on each lesson, kernel start included."""

from __future__ import annotations

import time
from collections.abc import Iterator

import nbformat

from benchmarks.measuring import Result
from course.refresh import execute
from course.syllabus import notebooks

FIRST_THAT_TRAINS = 7


def run() -> Iterator[Result]:
    times = []
    for path in notebooks():
        began = time.perf_counter()
        execute(nbformat.read(path, as_version=4))
        times.append(time.perf_counter() - began)
    for what, seconds, most in (
        ("The slowest of lessons 00 to 06", max(times[:FIRST_THAT_TRAINS]), 10),
        ("The slowest of those that train or compile", max(times[FIRST_THAT_TRAINS:]), 60),
        ("All together", sum(times), 300),
    ):
        yield Result(what, f"{seconds:.0f} s", f"at most {most} s", seconds <= most)
