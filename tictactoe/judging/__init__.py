"""Holding agents against the truth, and against each other."""

from tictactoe.judging.arena import match, tournament
from tictactoe.judging.exploiting import beat, expose
from tictactoe.judging.games import Game, play_game
from tictactoe.judging.report_card import audit
from tictactoe.judging.solver import solve

__all__ = ["Game", "audit", "beat", "expose", "match", "play_game", "solve", "tournament"]
