"""The browser edition's first visit, beside a bare JupyterLite's. It needs Chromium."""

from __future__ import annotations

import gzip
import json
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import sync_playwright

from benchmarks.measuring import Result
from course.refresh import METADATA
from course.syllabus import FIRST_PAGE
from course.web.__main__ import build, build_lite
from tests.browser.lab import CHROMIUM, FLAGS, marks, settled, square
from tests.browser.lite import serving, student

ROUNDS = 3


def _bare(course: Path, source: Path, out: Path) -> None:
    """An empty notebook, and a kernel that has only what it cannot start without."""
    (source / "files").mkdir(parents=True)
    nbformat.write(nbformat.v4.new_notebook(metadata=METADATA), source / "files" / FIRST_PAGE)
    lock = json.loads((course / "static/pyodide/pyodide-lock.json").read_bytes())
    ours = {"tictactoe-course", "anywidget", "ipywidgets", "graphviz", "psygnal", "numpy"}
    build_lite(source, out, [name for name in lock["packages"] if name not in ours])
    shutil.copytree(course / "static/pyodide", out / "static/pyodide")
    shutil.copy(out / "static/pyodide/pyodide.mjs", out / "static/pyodide/boot.mjs")


def _first_visit(browser: Any, site: Path, plays: bool) -> tuple[float, float]:
    """Seconds, and megabytes as a host that compresses would send them."""
    with serving(site) as (url, requested), student(browser, url) as visit:
        began = time.perf_counter()
        notebook = visit(FIRST_PAGE)
        if plays:
            notebook.run(1)
            square(board := settled(notebook.views.first), 1).click()
            assert "O" in marks(settled(board))
        seconds = time.perf_counter() - began
    files = [path for path in map(Path, set(requested)) if path.is_file()]
    return seconds, sum(len(gzip.compress(path.read_bytes(), 6)) for path in files) / 1e6


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        course, source, bare = (Path(scratch, name) for name in ("course", "source", "bare"))
        build(course)
        _bare(course, source, bare)
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        visits = [_first_visit(browser, site, site == course) for site in [course, bare] * ROUNDS]
        (ours, size), (theirs, _) = min(visits[::2]), min(visits[1::2])
        yield Result("Sent before the first move", f"{size:.1f} MB", "at most 15 MB", size <= 15)
        yield Result(
            "From the link to the first move answered, against a bare kernel's start",
            f"{ours / theirs:.1f}× ({ours:.1f} s against {theirs:.1f} s)",
            "at most 3×",
            ours <= 3 * theirs,
        )
        with serving(course) as (url, requested):
            browser.new_page().goto(url)
        size = len(gzip.compress((course / "index.html").read_bytes())) / 1000
        measured = f"{len(requested)} request, {size:.0f} KB"
        yield Result("The front page", measured, "one request", len(requested) == 1)
