"""Searching a game tree, and seeing what the search did."""

from tictactoe.game.size import PRUNED, refusing_large_games
from tictactoe.search import full
from tictactoe.search.measuring import count_nodes, expected_line
from tictactoe.search.ordering import centre_first, order_moves, with_order
from tictactoe.search.tracing import trace

minimax = refusing_large_games(full.minimax)
negamax = refusing_large_games(full.negamax)
max_value = refusing_large_games(full.max_value)
min_value = refusing_large_games(full.min_value)
pruning_max = refusing_large_games(full.pruning_max, PRUNED)
pruning_min = refusing_large_games(full.pruning_min, PRUNED)
quick_negamax = refusing_large_games(full.quick_negamax)
alphabeta = refusing_large_games(full.alphabeta, PRUNED)

__all__ = [
    "alphabeta",
    "centre_first",
    "count_nodes",
    "expected_line",
    "max_value",
    "min_value",
    "minimax",
    "negamax",
    "order_moves",
    "pruning_max",
    "pruning_min",
    "quick_negamax",
    "trace",
    "with_order",
]
