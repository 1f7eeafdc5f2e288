"""Holding agents against the truth, and against each other."""

from tictactoe.judging.arena import match, tournament
from tictactoe.judging.exploiting import beat, expose
from tictactoe.judging.games import Game, play_game
from tictactoe.judging.ratings import Rating
from tictactoe.judging.report_card import Blunder, ReportCard, Seat, audit
from tictactoe.judging.sample_card import Giveaway, SampleCard, Share
from tictactoe.judging.solver import solve
from tictactoe.judging.standings import Forfeit, Match, Tournament

__all__ = [
    "Blunder",
    "Forfeit",
    "Game",
    "Giveaway",
    "Match",
    "Rating",
    "ReportCard",
    "SampleCard",
    "Seat",
    "Share",
    "Tournament",
    "audit",
    "beat",
    "expose",
    "match",
    "play_game",
    "solve",
    "tournament",
]
