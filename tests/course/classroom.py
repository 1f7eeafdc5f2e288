"""A made-up class, with the marks that each student should get."""

import csv
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat

from course.exercises.catalogue import BY_LESSON, exercise_named
from course.syllabus import notebooks
from tests.course.project_answers import source_of

KINDS = ("right", "partly", "untouched", "damaged", "endless")
EXPECTED = {
    "right": [1, 1, 1, 1, 1],
    "partly": [1, 1, 0, 0, 1],
    "untouched": [0] * 5,
    "damaged": [0] * 5,
    "endless": [1, 1, 1, 1, 0],
}


def solved(lesson, **changes):
    """The real notebook with its solutions pasted in. A change is (old, new) for one exercise."""
    notebook = nbformat.read(notebooks()[lesson], 4)
    for cell in notebook.cells:
        if name := cell.metadata.get("exercise"):
            cell.source = exercise_named(name).solution_source.replace(*changes.get(name, ("", "")))
    assert set(changes) <= set(BY_LESSON[lesson])
    return nbformat.writes(notebook)


def with_project(lesson, file):
    notebook = nbformat.read(notebooks()[lesson], 4)
    next(cell for cell in notebook.cells if "exercise" in cell.metadata).source = source_of(file)
    return nbformat.writes(notebook)


def lesson_02(kind):
    shipped = notebooks()[2].read_text(encoding="utf-8")
    if kind in ("untouched", "damaged"):
        return shipped if kind == "untouched" else shipped[:5000]
    changes = {
        "right": {},
        "partly": {"negamax": ("-my_", "my_"), "best_move": ("def ", "deff ")},
        "endless": {"quick_negamax": ("    if board", "    while True: pass\n    if board")},
    }
    return solved(2, **changes[kind])


def make_class(folder, size):
    """Returns each student's expected marks."""
    expected = {}
    for number in range(size):
        kind = KINDS[number % len(KINDS)]
        (own := folder / f"{kind}-{number}").mkdir(parents=True)
        name = "homework (1).ipynb" if number % 2 else notebooks()[2].name
        (own / name).write_text(lesson_02(kind), encoding="utf-8")
        expected[own.name] = EXPECTED[kind]
    return expected


def notebook(*cells):
    """A cell is code, unless it is a dict."""
    code = {"cell_type": "code", "metadata": {}, "outputs": []}
    cells = [code | {"source": cell} if isinstance(cell, str) else cell for cell in cells]
    return json.dumps({"cells": cells, "nbformat": 4})


def answer(name):
    return exercise_named(name).solution_source


def lay_out(place, files):
    """As a folder, or as a zip if it is named like one. A dict among the files is a zip."""
    if not isinstance(place, Path) or place.suffix == ".zip":
        with zipfile.ZipFile(place, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, _bytes_of(content))
        return place
    for name, content in files.items():
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        (place / name).write_bytes(_bytes_of(content))
    return place


def _bytes_of(content):
    if isinstance(content, dict):
        return lay_out(io.BytesIO(), content).getvalue()
    return content.encode() if isinstance(content, str) else content


def command(*words, status=0, **options):
    """What it printed."""
    line = [sys.executable, "-m", "course.cli", *map(str, words)]
    done = subprocess.run(line, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
    return done.stderr if status else done.stdout


def rows_of(table, key="student"):
    with table.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file)}
