"""Makes `pytest --nbval lessons` strict and steady. It relies on the pinned nbval's internals."""

import tempfile

import pytest
from nbval.plugin import IPyNbCell

OUTPUT_SECONDS = 120


def pytest_collection_modifyitems(items):
    for item in items:
        if isinstance(item, IPyNbCell):
            # nbval waits only 5 s for a cell's output, which a busy machine can exceed.
            item.output_timeout = OUTPUT_SECONDS


def pytest_runtest_call(item):
    # nbval compares nothing in a cell that was saved unrun, and passes it.
    if isinstance(item, IPyNbCell) and item.cell.execution_count is None:
        pytest.fail("This cell was saved unrun. Run `python -m course refresh`.", pytrace=False)


def pytest_configure(config):
    # Kernels inherit this, so that no test reads or writes a learner's progress.
    folder, patch = tempfile.TemporaryDirectory(), pytest.MonkeyPatch()
    patch.setenv("TICTACTOE_PROGRESS", f"{folder.name}/progress.json")
    config.add_cleanup(folder.cleanup)
    config.add_cleanup(patch.undo)
