"""`python -m course refresh`: run the shipped notebooks, and save them in a stable form."""

import os
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

import nbformat
import zmq
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from traitlets.config import Config

from course.notebook.progress import FILE_VARIABLE
from course.notebook.tailoring import OWN_CODE
from course.stills import LIVE_VIEW, NO_PICTURE, drop_live_views
from course.syllabus import notebooks
from tictactoe.runtime.files import write_atomically

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
# "jupyter" folds away a saved output that would give away a prediction. Running the cell opens it.
# "still" is code for the picture to store, where a view begins too empty to show what is described.
KEPT_CELL_METADATA = ("exercise", "jupyter", "still", "tags")
STAND_IN = "Our solution, not your code. "
CELL_SECONDS = 300
# Without it, each kernel prints a warning.
ENCRYPTION = "auto" if zmq.has("curve") else "disabled"


def execute(notebook: NotebookNode) -> None:
    """Run every cell in a fresh kernel and an empty folder, with nobody's progress."""
    with tempfile.TemporaryDirectory() as scratch:
        client = NotebookClient(
            notebook,
            timeout=CELL_SECONDS,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            config=Config({"KernelManager": {"transport_encryption": ENCRYPTION}}),
            resources={"metadata": {"path": scratch}},
        )
        # What an ipywidgets Output would swallow stays in the cell, as its still picture.
        client.widget_registry = {}
        client.execute(env=os.environ | {FILE_VARIABLE: os.path.join(scratch, "progress.json")})


def normalise(notebook: NotebookNode) -> None:
    drop_live_views(notebook)
    notebook.metadata = nbformat.from_dict(METADATA)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number:02}"
        for output in cell.get("outputs", []):
            if output.get("data", {}).pop(LIVE_VIEW, None):
                output.data["text/markdown"] = NO_PICTURE
        cell.metadata = {
            key: cell.metadata[key] for key in KEPT_CELL_METADATA if key in cell.metadata
        }


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    posed = [(cell, cell.source) for cell in notebook.cells if "still" in cell.metadata]
    for cell, source in posed:
        arguments = f"{cell.metadata.still}, {STAND_IN if OWN_CODE.search(source) else ''!r}"
        cell.source += f"\n__import__('widgets.live.view').live.view.as_still({arguments})"
    execute(notebook)
    for cell, source in posed:
        cell.source = source
    normalise(notebook)
    write_atomically(path, nbformat.writes(notebook) + "\n")


def refresh_all(options: Namespace) -> int:
    status = 0
    for path in options.notebooks or notebooks():
        try:
            refresh(path)
            print(f"Refreshed {path.name}", flush=True)
        except (OSError, ValueError, CellExecutionError, DeadKernelError) as error:
            print(f"{path.name} was left as it is: {error}", file=sys.stderr)
            status = 1
    return status
