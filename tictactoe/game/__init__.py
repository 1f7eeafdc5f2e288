"""The games: boards and their rules, textbook number trees and Nim, and ways to count them."""

from tictactoe.game import counting
from tictactoe.game.board import Board
from tictactoe.game.counting import positions
from tictactoe.game.lines import winner, winning_squares
from tictactoe.game.nim import Nim
from tictactoe.game.number_tree import NumberTree
from tictactoe.game.rules import Rules
from tictactoe.game.size import EVERY_MOVE
from tictactoe.game.state import State
from tictactoe.game.with_checks import with_checks

count_games = with_checks(counting.count_games, EVERY_MOVE)

__all__ = [
    "Board",
    "Nim",
    "NumberTree",
    "Rules",
    "State",
    "count_games",
    "positions",
    "winner",
    "winning_squares",
]
