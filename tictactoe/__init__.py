"""Every algorithm of the course. Importing it loads only the standard library."""

from tictactoe.agents import make_agent
from tictactoe.errors import Notice, TooLarge
from tictactoe.game import Board, NumberTree, Rules
from tictactoe.judging import audit, match, play_game, solve, tournament
from tictactoe.runtime.browser import offer_stop_buttons
from tictactoe.runtime.notebook import shorten_errors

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
