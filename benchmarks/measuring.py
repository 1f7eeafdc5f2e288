"""What every benchmark shares."""

from __future__ import annotations

import io
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from course.syllabus import CLONE


@dataclass(frozen=True)
class Result:
    what: str
    measured: str
    target: str = ""
    met: bool = True


def best_seconds(*works: Callable[[], object], rounds: int = 5) -> list[float]:
    """The best time of each. They take turns, so that a busy moment is unfair to none."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            taken.append(time.perf_counter() - start)
    return [min(taken) for taken in times]


def ratio(what: str, ours: float, theirs: float, least: float) -> Result:
    measured = f"{theirs / ours:.1f}× ({ours * 1000:,.0f} ms against {theirs * 1000:,.0f} ms)"
    return Result(what, measured, f"at least {least:g}×", theirs / ours >= least)


def released(commit: str, folder: Path) -> Path:
    """The source of that release. A command that is run in the folder uses it."""
    archive = subprocess.run(["git", "archive", commit], cwd=CLONE, capture_output=True, check=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def time_and_memory(module: str, *words: object, cwd: Path | None = None) -> tuple[float, float]:
    """A command's seconds, and the most megabytes that its processes held together (PSS)."""
    began, most = time.perf_counter(), 0
    command = [sys.executable, "-m", module, *map(str, words)]
    with psutil.Popen(command, stdout=sys.stderr, cwd=cwd) as top:
        while top.poll() is None:
            with suppress(psutil.Error):
                every = [top, *top.children(recursive=True)]
                most = max(most, sum(process.memory_full_info().pss for process in every))
            time.sleep(1)
    if top.returncode:
        raise subprocess.CalledProcessError(top.returncode, module)
    return time.perf_counter() - began, most / 2**20
