"""An installed course on a machine that lacks PyTorch, numba and matplotlib."""

import re

import nbformat
import pytest

from course.exercises import puzzle
from course.launcher.lab import jupyter_environment
from course.notebook.tailoring import needs_of
from course.publishing.refresh import execute
from course.syllabus import notebooks
from tictactoe.runtime.libraries import NAMES
from widgets import play
from widgets.display import picture_of


@pytest.fixture
def lacking(monkeypatch, tmp_path):
    hide = "import sys\nsys.modules.update(torch=None, numba=None, matplotlib=None)\n"
    with open(jupyter_environment()["PYTHONSTARTUP"], encoding="utf-8") as startup:
        (tmp_path / "startup.py").write_text(hide + startup.read())
    monkeypatch.setenv("PYTHONSTARTUP", str(tmp_path / "startup.py"))


def told(cell):
    return " ".join(o.get("data", {}).get("text/plain") or o.get("text", "") for o in cell.outputs)


@pytest.mark.slow
@pytest.mark.parametrize("lesson", [7, 8, 9, 10, 11, 16])
def test_just_the_marked_cells_cannot_run_and_each_says_so_once(lacking, lesson):
    notebook = nbformat.read(notebooks()[lesson], 4)
    execute(notebook)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        needs = [NAMES[name] for name in needs_of(cell) if name in NAMES]
        assert re.findall(r"cell needs (\w+)", told(cell)) == needs, cell.source
        assert not (needs and "make it live" in str(cell.outputs)) and "stderr" not in str(
            cell.outputs
        )
    if lesson == 9:
        assert told(notebook.cells[1]).startswith("Finished: 20,000")
        assert told(notebook.cells[1]).endswith(
            "needs PyTorch. To run it, run `pip install torch`."
        )
    if lesson == 10:
        assert "against mcts:5000" in told(notebook.cells[1])


def test_cells_otherwise_run_as_ever(lacking):
    cells = {
        "from __future__ import annotations\nimport matplotlib.pyplot as plt\nkept = 5": "line_chart",
        "kept + 1": "6",
        "for kept in [7]:\n    print(kept)\n    plt.plot()": "7\n This cell needs matplotlib",
        "kept;": "",
        "from course.exercises import once_written\nwith once_written():\n    plt.plot()": "line_chart",
        "from ipywidgets import interact\ninteract(lambda k: plt.plot(k), k=1);": "line_chart",
        "from tictactoe import *\nmake_agent('mcts-fast:90000')(Board()) and None": "5,000 iterations",
        "solve(Board(Rules.connect_four()))": "needs numba",
        "from widgets import play\nplay('solver', Board(Rules.connect_four()))": "needs numba",
        "play('solver')": "against solver",
    }
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    execute(notebook)
    for cell, words in zip(notebook.cells, cells.values(), strict=True):
        assert words in told(cell) and bool(words) == bool(cell.outputs)
    with pytest.raises(Exception, match="name 'typo' is not defined"):
        execute(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("typo")]))


def test_a_tree_of_numbers_is_told_in_full():
    assert "At B, Min chooses E or F. " in (alt := picture_of(puzzle("cuts")).alt)
    assert alt.endswith("At J, Max chooses 11 or 12.")


def test_a_view_passes_on_the_metadata_that_colab_needs(monkeypatch):
    metadata = {"application/vnd.jupyter.widget-view+json": {"colab": {}}}
    monkeypatch.setattr("anywidget.AnyWidget._repr_mimebundle_", lambda *_, **__: ({}, metadata))
    assert play("rules")._repr_mimebundle_()[1] == metadata
