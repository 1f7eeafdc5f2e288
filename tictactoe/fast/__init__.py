"""Compiled kernels: MCTS and two solvers. The readable versions remain the reference."""

try:
    import numba  # noqa: F401
except ImportError as error:
    raise ImportError(
        "the compiled engine needs numba, which is not installed here: run `pip install numba`"
    ) from error
