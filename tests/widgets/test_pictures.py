import base64
import re

import pytest

from tests.widgets.pictures import parts, words
from tictactoe import Board, NumberTree, Rules, audit, match, play_game
from tictactoe.search import alphabeta, trace
from widgets import (
    bar_chart,
    interval_chart,
    line_chart,
    play,
    show_boards,
    show_code,
    side_by_side,
)

HOSTILE = '<script>alert("&")</script>'


def named(board):
    return board.moves[0]


named.name = HOSTILE

THINGS = {
    "board": lambda: Board(),
    "largest board": lambda: Board(Rules.in_a_row(19, 19, 5)).play(181),
    "number tree": lambda: NumberTree([[1, 2], 3]),
    "trace": lambda: trace(alphabeta, Board().play(5)),
    "game": lambda: play_game("random", "random", Board(Rules.connect_four()), seed=1),
    "match": lambda: match(named, "random", 10, seed=1),
    "card": lambda: audit(named),
    "chart": lambda: bar_chart({HOSTILE: 3, "none": 0}, HOSTILE),
    "boards": lambda: show_boards([Board()] * 12, HOSTILE, [HOSTILE] * 12),
    "pair": lambda: side_by_side(Board(), NumberTree([1, 2])),
    "live board": lambda: play(named),
}


@pytest.mark.parametrize("name", THINGS)
def test_a_picture_is_stable_safe_described_and_fits(name):
    bundle, again = (THINGS[name]()._repr_mimebundle_() for _ in range(2))
    markup = bundle["image/svg+xml"]
    assert (markup, bundle["text/plain"]) == (again["image/svg+xml"], again["text/plain"])
    root = parts(markup)[0]
    assert int(root.get("width")) <= 800 and root.get("aria-label")
    assert "<script" not in markup + bundle["text/html"]
    assert (
        base64.b64decode(re.search(r"base64,([^\"]+)", bundle["text/html"])[1]).decode() == markup
    )
    assert "prefers-color-scheme:dark" in markup and "var(" not in markup


def test_a_bar_is_as_long_as_its_number():
    markup = bar_chart({"a": 1000, "b": 250}, "Four to one.").markup()
    long, short = (float(p.get("width")) for p in parts(markup) if p.get("class") == "good")
    assert long == 4 * short and "1,000" in words(markup)


def test_a_listing_is_the_real_function_and_runs_as_it_stands():
    namespace = {"inf": float("inf")}
    exec(show_code(alphabeta).source, namespace)
    assert namespace["alphabeta"](NumberTree([[3, 12], [2, 4]])) == 3
    assert "# the opponent" in show_code(alphabeta).source


def test_estimates_share_one_precision():
    chart = interval_chart({"a": (0.75, 0.0079), "b": (-0.5994, 0.024)}, "")
    assert chart.description == "a: 0.750 ± 0.008; b: −0.599 ± 0.024"


def test_runs_are_drawn_as_their_mean_and_a_band_from_least_to_most():
    chart = line_chart({"runs": {0: [0, 4, 20], 1: (10, 20)}, "one": {0: 20, 1: 0}}, "", "", "")
    assert "runs: 8 at first, 15 at last" in chart.alt
    (band,) = re.findall(r'<polygon[^>]* points="([^"]+)"', chart.body)
    most, also_most, half, least = (float(corner.split(",")[1]) for corner in band.split())
    assert most == also_most < least and half == pytest.approx((most + least) / 2, abs=0.1)
    for bad in ([], ["a"], "12"):
        with pytest.raises(ValueError, match="a point"):
            line_chart({"runs": {0: bad}}, "", "", "")
