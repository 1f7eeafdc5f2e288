"""Pictures and live views of what the tictactoe package computes."""

from widgets.board.replaying import replay
from widgets.board.view import play
from widgets.display import side_by_side
from widgets.drawing.charts import bar_chart
from widgets.drawing.galleries import show_boards
from widgets.listing import show_code
from widgets.tree.view import game_tree, show_tree

__all__ = [
    "bar_chart",
    "game_tree",
    "play",
    "replay",
    "show_boards",
    "show_code",
    "show_tree",
    "side_by_side",
]
