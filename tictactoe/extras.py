"""The libraries that some machines lack, and what to say where one is missing."""

from __future__ import annotations

from importlib.util import find_spec

from tictactoe.browser import portable

NAMES = {"torch": "PyTorch", "numba": "numba", "matplotlib": "matplotlib"}


def has(package: str) -> bool:
    return find_spec(package) is not None


@portable
def how_to_get(package: str) -> str:
    return f"run `pip install {package}`"


def missing(package: str, what_needs: str) -> ImportError:
    told = f"{what_needs} {NAMES[package]}, which is not installed here: {how_to_get(package)}"
    return ImportError(told, name=package)
