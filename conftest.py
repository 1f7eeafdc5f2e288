"""Makes `pytest --nbval lessons` strict and steady. It relies on the pinned nbval's internals."""

import tempfile
from importlib import import_module

import pytest
from nbval.plugin import IPyNbCell, IPyNbFile

OUTPUT_SECONDS = 120


def with_updates_applied(next_message):
    """nbval ignores updates to an output, so read ahead to the cell's end and make them first."""
    ahead = []

    def message(self, timeout=None):
        if ahead:
            return ahead.pop(0)
        first = last = next_message(self, timeout)
        if target := first["content"].get("transient"):
            while last["content"].get("execution_state") != "idle":
                last = next_message(self, timeout)
                if last["content"].get("transient") == target:
                    first["content"]["data"] = last["content"]["data"]
                else:
                    ahead.append(last)
        return first

    return message


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        # A notebook's cells, and quick tests that share fixtures, go to one process together.
        # Slow tests are dealt out singly, so that neither core waits for the other.
        if not item.get_closest_marker("slow"):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
        if isinstance(item, IPyNbCell):
            # nbval waits only 5 s for a cell's output, which a busy machine can exceed.
            item.output_timeout = OUTPUT_SECONDS
            # `refresh` writes a note in this form, in place of a widget that has no picture.
            item.parent.skip_compare += ("text/markdown",)
            # It stores a later picture than it shows, such as a finished run. It must still run.
            if "still" in item.cell.metadata:
                item.options = item.options | {"check": False}


def pytest_runtest_call(item):
    # nbval compares nothing in a cell that was saved unrun, and passes it.
    if isinstance(item, IPyNbCell) and item.cell.execution_count is None:
        pytest.fail("This cell was saved unrun. Run `python -m course refresh`.", pytrace=False)


def pytest_configure(config):
    # On a new machine this lists the fonts, and says so. A lesson must not be the first to do it.
    import_module("matplotlib.font_manager")
    # Kernels inherit this, so that no test reads or writes a learner's progress.
    folder, patch = tempfile.TemporaryDirectory(), pytest.MonkeyPatch()
    patch.setenv("TICTACTOE_PROGRESS", f"{folder.name}/progress.json")
    patch.setattr(
        IPyNbFile, "get_kernel_message", with_updates_applied(IPyNbFile.get_kernel_message)
    )
    config.add_cleanup(folder.cleanup)
    config.add_cleanup(patch.undo)
