"""Searching a game tree, and seeing what the search did."""

from tictactoe.game.size import PRUNED, refusing_large_games
from tictactoe.search import full
from tictactoe.search.measuring import count_nodes, expected_line
from tictactoe.search.ordering import centre_first, order_moves, with_order
from tictactoe.search.tracing import trace

minimax = refusing_large_games(full.minimax)
negamax = refusing_large_games(full.negamax)
quick_negamax = refusing_large_games(full.quick_negamax)
alphabeta = refusing_large_games(full.alphabeta, PRUNED)

__all__ = [
    "alphabeta",
    "centre_first",
    "count_nodes",
    "expected_line",
    "minimax",
    "negamax",
    "order_moves",
    "quick_negamax",
    "trace",
    "with_order",
]
