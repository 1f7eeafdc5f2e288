"""Restarts, reloads, interrupts and errors, in real JupyterLab."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import PANEL, marks, press, settled, square
from tests.course.project_answers import source_of

pytestmark = pytest.mark.slow

IMPORTS = "from tictactoe import *; from tictactoe.learning import *; from widgets import *"
TRAINING = "view = dashboard(QSettings(games=10**9)); view"
IS_TRAINING = """import threading, time
deadline = time.monotonic() + 2
while time.monotonic() < deadline: pass
print("training" if any(t.name == "training run" for t in threading.enumerate()) else "at rest")"""


def run_cell(notebook, index, source=None):
    cell = notebook.cells.nth(index)
    cell.locator(".cm-content").click()
    if source:
        cell.locator(".cm-content").fill(source)
    notebook.command("notebook:run-cell")
    return cell


def test_following_the_advice_after_a_restart_works(lab):
    with lab.scratch(IMPORTS, "play('rules')") as notebook:
        settled(notebook.views.first)
        notebook.restart_kernel()
        square(notebook.views.first, 1).click()
        expect(notebook.views.first.locator(".problem")).to_contain_text("Run All Cells in the Run")
        notebook.page.get_by_role("menuitem", name="Run", exact=True).click()
        notebook.page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        expect(notebook.views.first.locator(".problem")).to_be_hidden()
        square(view := settled(notebook.views.first), 1).click()
        assert marks(settled(view)) == "X...O...." and notebook.errors == []


def test_a_corrected_function_and_ctrl_enter(lab):
    cell = "def mine(board): return board.moves[{}]"
    with lab.scratch(IMPORTS, cell.format(0), "play(mine)") as notebook:
        view = settled(notebook.views.first)
        run_cell(notebook, 1, cell.format(-1))
        press(view, "New game")
        expect(view.locator(".notes")).to_contain_text("Now using your new mine")
        square(view, 5).click()
        assert marks(settled(view)) == "....X...O"
        notebook.page.keyboard.press("Control+Enter")
        expect(notebook.cells.nth(2).locator(".jp-OutputPrompt")).to_have_text("[5]:")
        assert marks(settled(notebook.views.first)) == "." * 9


@pytest.mark.slow
def test_interrupt_stops_a_run_and_so_does_a_reload(lab):
    with lab.scratch(IMPORTS, TRAINING, IS_TRAINING) as notebook:
        view, page = settled(notebook.views.first), notebook.page
        title = view.locator(".title")
        press(view, "Start")
        page.wait_for_timeout(8000)  # A page that is open keeps it going.
        expect(title).to_contain_text(re.compile("Training: [1-9]"))
        page.evaluate(f"{PANEL}.sessionContext.session.kernel.interrupt()")
        expect(title).to_contain_text("Stopped")

        press(view, "Resume")
        expect(run_cell(notebook, 2).locator(".jp-OutputArea")).to_contain_text("training")
        notebook.command("docmanager:save")
        page.reload()
        notebook.wait_until_idle()
        still = notebook.cells.nth(1).locator("img")
        expect(still).to_have_attribute("alt", re.compile("Run the cell, and those above it"))
        page.wait_for_timeout(9000)
        expect(run_cell(notebook, 2).locator(".jp-OutputArea")).to_contain_text("at rest")


def test_a_hidden_output_shows_no_markup(lab):
    with lab.scratch(IMPORTS, "Board()", "play()") as notebook:
        notebook.command("notebook:hide-all-cell-outputs")
        hidden = notebook.page.locator(".jp-OutputPlaceholder:visible")
        expect(hidden.nth(1)).to_be_visible()
        assert "".join(hidden.all_inner_texts()).strip() == ""


def test_a_refusal_shows_the_readers_line_and_one_sentence(lab):
    cells = "solve(Board(Rules.in_a_row(7, 7, 5)))", "audit('rules', tries=2).beatable"
    with lab.scratch(IMPORTS, *cells[::-1]) as notebook:
        notice, error = notebook.errors
        assert notice.startswith("Note: `tries` has no effect")
        assert cells[0] in error and "TooLarge: this position" in error
        assert ".py" not in error and len(error.splitlines()) < 10


@pytest.mark.slow
def test_a_project_shows_progress_can_be_interrupted_and_offers_a_replay(lab):
    setup = "from course.exercises import check\n" + source_of("mcts_plain")
    stuck = "def stuck(*given):\n    while True: pass\ncheck('project_mcts', stuck)"
    with lab.scratch(setup, "", "") as notebook:
        notebook.cells.nth(1).locator(".cm-content").fill(stuck)
        notebook.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
        expect(output := notebook.cells.nth(1).locator(".jp-OutputArea")).to_contain_text("■ stops")
        notebook.page.evaluate(f"{PANEL}.sessionContext.session.kernel.interrupt()")
        expect(output).to_contain_text("Interrupted.")
        notebook.wait_until_idle()
        cell = run_cell(notebook, 2, "check('project_mcts', my_project_mcts)")
        expect(cell).to_contain_text("50 of 100 points")
        assert "Checking" not in cell.inner_text() and settled(cell.locator(".ttt-view"))


def test_a_panel_beside_a_board_follows_its_position(lab):
    cell = """from ipywidgets import HBox, Label
view, panel = play("rules"), Label()
view.observe(lambda change: setattr(panel, "value", f"Now {change.new}"), names="state")
HBox([view, panel])"""
    with lab.scratch(IMPORTS, cell) as notebook:
        square(settled(notebook.views.first), 1).click()
        expect(notebook.page.locator(".widget-hbox .widget-label")).to_have_text("Now X../.O./...")
