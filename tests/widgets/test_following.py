"""A function that is corrected and run again takes effect, or the view says that it has changed."""

import sys
from types import ModuleType

import pytest

from tests.widgets.pictures import send
from tests.widgets.test_learning_views import title_starts

TOOLS = """
from dataclasses import dataclass
from functools import cache, partial
from tests.own_code import Sticks
from tictactoe import *
from tictactoe.agents import SearchAgent
from tictactoe.learning import *
from tictactoe.sampling import *
from widgets import *
calls = set()
"""


class Notebook(ModuleType):
    def run(self, source):
        exec(source, vars(self))

    def __getitem__(self, name):
        return getattr(self, name)


@pytest.fixture
def notebook(monkeypatch):
    monkeypatch.setitem(sys.modules, "notebook", book := Notebook("notebook"))
    book.run(TOOLS)
    return book


GAME = [("new",), ("square", "5")]


@pytest.mark.parametrize(
    ("body", "view", "presses"),
    [
        ("a[0].moves[0]", "play(mine)", GAME),
        ("a[0].moves[0]", "play(partial(mine, more=1))", GAME),
        ("a[0].moves[0]", "play('random', others=[mine])", [("o", "mine"), *GAME]),
        ("0", "play(SearchAgent(mine))", GAME),
        ("0", "play(make_agent('alphabeta:2', heuristic=mine))", GAME),
        ("0", "play(make_agent('alphabeta:0.01s', heuristic=mine))", GAME),
        ("0.5", "play(make_agent('mcts:20', phases=Phases(simulate=mine)))", GAME),
        ("uct(a[0])", "play(make_agent('mcts:20', c=1, rule=mine))", GAME),
        ("0.5", "show_mcts(Board(), phases=Phases(simulate=mine))", [("start",)]),
        ("0", "show_tree(mine, Board())", [("position", "X../.../...")]),
        ("0", "bandit([0, 1], mine)", [("1",)]),
        ("Board()", "explore(mine, more=[1, 2])", [("set_more", "2")]),
    ],
)
def test_the_new_function_is_used(notebook, body, view, presses):
    cell = "def mine(*a, more=0, c=0):\n    calls.add({})\n    return " + body
    notebook.run(cell.format(1))
    notebook.run(f"view = {view}")
    for version in (1, 2, 3):
        if version > 1:
            notebook["calls"].clear()
            notebook.run(cell.format(version))
        screens = [send(notebook["view"], *press) for press in presses]
        assert notebook["calls"] == {version} and not screens[-1]["problem"]
        assert ("Now using your new mine." in screens[0]["notes"]) == (version > 1)


def test_start_trains_with_the_corrected_target(notebook):
    notebook.run("def mine(*a): return one_player_target(*a)")
    notebook.run("view = dashboard(QSettings(), target=mine)")
    send(view := notebook["view"], "start")
    assert "blunders in" in title_starts(view, "Finished")["title"]
    notebook.run("def mine(*a): return two_player_target(*a)")
    assert "applies from the next Start" in send(view, "new")["notes"][0]
    send(view, "start")
    assert "perfect" in title_starts(view, "Finished")["title"]


def test_a_corrected_game_starts_afresh_under_its_new_rules(notebook):
    cell = "@dataclass(frozen=True)\nclass Mine(Sticks):\n    left: int\n"
    notebook.run(f"{cell}view = play('human', Mine(9))")
    send(view := notebook["view"], "move", "2")
    notebook.run(f"{cell}    moves = [1]")
    assert send(view, "shown")["picture"].count("hotspot") == 1 and view.state.left == 9


def test_what_cannot_be_swapped_is_said_to_have_changed(notebook):
    cell = "class Mine:\n    def __call__(self, board): return board.moves[0]\n"
    notebook.run(f"{cell}view = play(Mine())")
    notebook.run(cell)
    for _ in range(2):
        assert (
            "You have changed Mine. Run this cell again"
            in send(notebook["view"], "new")["notes"][-1]
        )


def test_an_old_version_that_was_kept_on_purpose_stays(notebook):
    notebook.run("def mine(board): return board.moves[0]\nold = mine")
    notebook.run("def mine(board): return board.moves[-1]\nview = play(old, others=[mine])")
    send(notebook["view"], "square", "5")
    assert notebook["view"].board[1] == "O"


SEARCH = """
def mine(state):
    return max((-mine(state.play(m)) for m in tried(state)), default=state.outcome)
"""
ALL, FIRST = (f"def tried(state): return state.moves{part}" for part in ("", "[:1]"))
TREE = "view = show_tree({}, Board.parse('XXO/XO./...'))"


@pytest.mark.parametrize("search", ["mine", "lambda state: mine(state)", "cache(mine)"])
@pytest.mark.parametrize("change", [ALL, SEARCH.replace("tried(state)", "state.moves")])
def test_a_tree_says_that_it_is_out_of_date_and_its_file_is_not(notebook, tmp_path, search, change):
    notebook.run(f"{FIRST}{SEARCH}{TREE.format(search)}")
    view = notebook["view"]
    assert "visits 3 of 30 nodes" in view.picture().title
    notebook.run(change)
    view._after_cell(None)
    assert view._shown["title"].startswith("Out of date") and view._shown["buttons"]
    assert view.picture().title.startswith("Out of date")
    view.save(tmp_path / "tree.dot")
    for text in ((tmp_path / "tree.dot").read_text(), view._shown["title"]):
        assert "visits all 30 nodes" in text and "Out of date" not in text


def test_a_tree_stays_out_of_date_until_the_new_function_runs(notebook, tmp_path):
    notebook.run(f"{FIRST}{SEARCH}{TREE.format('mine')}")
    notebook.run("def tried(state): return 1 / 0")
    screen = send(view := notebook["view"], "again")
    assert screen["title"].startswith("Out of date") and "ZeroDivisionError" in screen["problem"]
    with pytest.raises(ZeroDivisionError):
        view.save(tmp_path / "tree.svg")
    notebook.run(ALL)
    screen = send(view, "again")
    assert screen["title"].startswith("mine visits all 30") and not screen["buttons"]


def test_a_tree_that_cannot_follow_says_so_in_its_file(notebook, tmp_path):
    cell = "class Mine:\n    def search(self, state): return mine(state)\n"
    notebook.run(f"{ALL}{SEARCH}{cell}{TREE.format('Mine().search')}")
    notebook.run(cell)
    notebook["view"].save(tmp_path / "tree.svg")
    assert "Out of date" in (tmp_path / "tree.svg").read_text(encoding="utf-8")
