"""Lets an object show as a picture in a notebook, though this package draws nothing.

The drawing function is found through an entry point, so imports still run one way.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any


@cache
def drawer(name: str) -> Callable[..., Any] | None:
    from importlib.metadata import entry_points

    found = entry_points(group="tictactoe.pictures", name=name)
    return next((entry.load() for entry in found), None)


class Pictured:
    __slots__ = ()

    def _repr_mimebundle_(self, **_: object) -> Any:
        draw = drawer("bundle")
        return draw(self) if draw else None
