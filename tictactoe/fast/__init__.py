"""Compiled kernels: MCTS and two solvers. The readable versions remain the reference."""

from tictactoe.runtime.libraries import missing

try:
    import numba  # noqa: F401
except ImportError as error:
    raise missing("numba", "the compiled engine needs") from error
