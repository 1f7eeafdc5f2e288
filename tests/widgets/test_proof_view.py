from tests.widgets.pictures import send, words
from tictactoe import Board, Rules, audit
from tictactoe.judging.connect_four_card import stored_positions
from widgets import prove
from widgets.display import picture_of

RESULTS = {1: "win", 0: "draw", -1: "lose"}


def labels(screen):
    return [word for word in words(screen["picture"]) if word in RESULTS.values()]


def test_it_settles_every_column_and_follows_a_line():
    columns = next(
        c for c, v in stored_positions().items() if len(c) == 14 and max(v.values()) == 1
    )
    values, view = stored_positions()[columns], prove(Board.from_columns(columns))
    assert labels(view._shown) == [] and "Who wins" in view._shown["title"]
    screen = send(view, "prove")
    assert labels(screen) == [RESULTS[values[move]] for move in sorted(values)]
    assert screen["title"].startswith("Proved: X wins")
    after = send(view, "move", str(max(values, key=values.get)))
    assert after["title"] == "Proved: O loses, whatever it plays."
    assert labels(send(view, "undo")) == labels(screen)


def test_stop_ends_a_long_proof():
    view = prove()
    view._receive(None, {"action": "prove"})
    assert view._shown["busy"]
    assert labels(send(view, "stop")) == []


def test_a_sample_card_shows_its_figures_and_its_worst_cases():
    card = audit("random", Rules.connect_four(), positions=90)
    shown = words(picture_of(card).markup())
    assert all(str(share) in shown for share in card.phases.values()) and shown.count("?") == 3
