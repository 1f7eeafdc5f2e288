"""Every algorithm of the course. Importing it loads only the standard library."""

from tictactoe.agents import make_agent
from tictactoe.errors import TooLarge
from tictactoe.game import Board, NumberTree, Rules
from tictactoe.judging import audit, match, play_game, solve, tournament
from tictactoe.notebook_display import shorten_errors
from tictactoe.notices import Notice
from tictactoe.waiting import offer_stop_buttons

shorten_errors()
offer_stop_buttons()

__all__ = [
    "Board",
    "Notice",
    "NumberTree",
    "Rules",
    "TooLarge",
    "audit",
    "make_agent",
    "match",
    "play_game",
    "solve",
    "tournament",
]
