"""The views, on a game that someone has just written."""

import re

import pytest

from tests.own_code import Endless, Pile, PlainPile, Race, Rich, Stuck
from tests.widgets.pictures import parts, send, words
from tictactoe import NumberTree, play_game
from tictactoe.game import Nim
from tictactoe.search import alphabeta
from widgets import play, replay, show_mcts, show_tree


def test_an_illegal_move_forfeits_on_the_board():
    view = play(lambda pile: 0, Pile(9))
    screen = send(view, "move", "0")
    assert screen["title"] == "You win by forfeit." and view.state == Pile(8)
    assert "answered 0" in screen["problem"] and screen["legend"].startswith("You won 1")


def test_every_option_of_play_is_used(monkeypatch):
    monkeypatch.setattr("widgets.games.view.PAUSE_SECONDS", 0.001)
    view = play("alphabeta", Pile(7), side="second", others=["flat"], scores=True)
    screen = send(view, "shown")
    assert view.state == Pile(4) and screen["settings"][0]["options"] == [
        "human",
        "alphabeta",
        "flat",
    ]
    assert {"1: −1", "2: −1", "3: −1"} <= set(words(screen["picture"]))
    assert send(play("random", Pile(7), player="alphabeta"), "shown")["title"] == "alphabeta wins."


@pytest.mark.parametrize("start", [Pile(7), PlainPile(7), Nim((1, 2)), Race(0), NumberTree([[1]])])
def test_any_game_replays(start):
    game = play_game("alphabeta", "alphabeta", start, seed=0)
    for view in (replay(game), replay(list(game.moves), start)):
        assert re.fullmatch(r"(First|Max) has won after \d moves\.", view._shown["title"])
        assert len(view._shown["steps"]) == len(game.moves) + 1
    assert "image/svg+xml" in game._repr_mimebundle_()


def test_a_replay_shows_each_position_and_refuses_an_illegal_move():
    picture = replay([3, 1], Pile(9))._shown["picture"]
    assert [words(picture, step) for step in range(3)] == [["9"], ["6"], ["5"]]
    with pytest.raises(ValueError, match="move 2, 0, cannot be played"):
        replay([3, 0], Pile(9))


@pytest.mark.parametrize("show", [lambda s: show_mcts(s, 6), lambda s: show_tree(alphabeta, s)])
def test_nodes_show_the_position_and_not_the_name_of_its_class(show):
    assert {"4", "3", "2"} <= set(words(show(PlainPile(5)).picture().markup()))
    shown = words(show(Race(1)).picture().markup())
    assert {"total:\u00a02", "total:\u00a03"} <= set(shown) and "…" not in "".join(shown)


@pytest.mark.parametrize(
    "state", [Rich(6), NumberTree([[30, 120], [20, 40]]), NumberTree([[-9, -7], [-8]])]
)
def test_scores_out_of_range_get_a_notice_and_no_negative_bar(state):
    view = show_mcts(state, 20)
    for _ in range(12):
        screen = send(view, "next")
        assert "outside 0 to 1" in screen["notes"][0] and not screen["problem"]
        assert all(float(part.get("width", 0)) >= 0 for part in parts(screen["picture"]))
    assert "outside 0 to 1" in view.picture().legend and not show_mcts(Pile(6), 20)._shown["notes"]


@pytest.mark.parametrize(("state", "cause"), [(Stuck(5), "no moves"), (Endless(5), "never ends")])
def test_the_views_name_a_broken_game(state, cause):
    for show in (lambda: show_mcts(state, 50), lambda: show_tree(alphabeta, state)):
        with pytest.raises(ValueError, match=cause):
            show()
