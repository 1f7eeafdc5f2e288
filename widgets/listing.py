"""Showing functions as they stand in the installed source."""

from __future__ import annotations

import inspect
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tictactoe.errors import quote


@dataclass(frozen=True, repr=False)
class Listing:
    source: str

    def _repr_markdown_(self) -> str:
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", self.source)), default=0))
        return f"{fence}python\n{self.source}\n{fence}"

    def __repr__(self) -> str:
        return self.source


def source_of(function: Callable[..., Any]) -> str:
    try:
        return textwrap.dedent(inspect.getsource(function)).strip()
    except (OSError, TypeError):
        raise ValueError(f"the source of {quote(function)} cannot be found") from None


def show_code(*functions: Callable[..., Any]) -> Listing:
    """The source of one or more functions, highlighted."""
    return Listing("\n\n\n".join(map(source_of, functions)))
