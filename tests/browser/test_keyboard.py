import pytest
from playwright.sync_api import expect

from tests.browser.lab import PANEL, marks, settled

pytestmark = pytest.mark.slow

PLAY = "from widgets import *; play('human')"
SLOW_AND_TALL = """
import time
from IPython.display import HTML
time.sleep(1)
HTML('<div id="tall" style="height: 600px">verdict</div>')
"""


def select(notebook, index):
    notebook.page.evaluate(
        f"{PANEL}.content.activeCellIndex = {index}; {PANEL}.content.activeCell.node.focus()"
    )


def test_into_a_board_and_out_again_with_the_game_kept(lab):
    with lab.scratch(PLAY, "1") as notebook:
        view, keyboard = settled(notebook.views.first), notebook.page.keyboard
        for way_out, cell in (("Escape", 0), ("Shift+Enter", 1)):
            select(notebook, 1)
            keyboard.press("Shift+Tab")
            expect(view.locator(".keys")).to_contain_text("1 to 9")
            expect(view.locator(".keys")).to_be_visible()
            keyboard.press(str(cell + 1))
            settled(view)
            keyboard.press(way_out)
            expect(notebook.cells.nth(cell)).to_be_focused()
        assert marks(view) == "XO......."

        assert notebook.page.evaluate(f"{PANEL}.context.model.dirty")
        keyboard.press("Shift+Tab")
        keyboard.press("Control+s")
        notebook.page.wait_for_function(f"!{PANEL}.context.model.dirty", timeout=20_000)


def test_the_focus_stays_on_its_heap_while_the_opponent_moves(lab):
    nim = "from tictactoe.game import Nim; from widgets import *; "
    with lab.scratch(nim + "play(lambda game: game.moves[0], Nim((3, 3)))", "1") as notebook:
        view, keyboard = settled(notebook.views.first), notebook.page.keyboard
        select(notebook, 1)
        for key in ("Shift+Tab", "ArrowDown", "ArrowRight", "ArrowRight", "Enter"):
            keyboard.press(key)
        expect(view.locator(".notes")).to_contain_text("took 1 stick from heap 0")
        expect(view.get_by_label("take 1 stick from heap 1")).to_be_focused()


def test_quick_pulls_all_count(lab):
    with lab.scratch("from widgets import *; bandit()", "1") as notebook:
        view = settled(notebook.views.first)
        select(notebook, 1)
        notebook.page.keyboard.press("Shift+Tab")
        notebook.page.keyboard.type("123" * 5)
        expect(view.locator(".notes")).to_contain_text("from 15 pulls")


def test_a_tall_output_grows_downwards_after_shift_enter(lab):
    filler = "\n" * 60 + "1"
    with lab.scratch(PLAY, filler, SLOW_AND_TALL, "1", filler) as notebook:
        settled(notebook.views.first)
        cell = notebook.cells.nth(2)
        select(notebook, 2)
        cell.evaluate("(cell) => cell.scrollIntoView()")
        notebook.page.keyboard.press("Shift+Enter")
        expect(cell.locator("#tall")).to_have_count(0)
        expect(cell.locator("#tall")).to_be_in_viewport(ratio=1, timeout=20_000)
