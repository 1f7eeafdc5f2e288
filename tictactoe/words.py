"""Small pieces of English that the console, views and checkers share."""

from __future__ import annotations

from collections.abc import Iterable


def listed(items: Iterable[object], joiner: str = "and") -> str:
    *rest, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(rest)} {joiner} {last}" if rest else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def squares(numbers: Iterable[int], joiner: str = "and") -> str:
    numbers = list(numbers)
    return f"square{'s' if len(numbers) > 1 and joiner == 'and' else ''} {listed(numbers, joiner)}"


def signed(value: float) -> str:
    """+1, 0 or −0.25: a value as people write it."""
    return "0" if value == 0 else f"{value:+.3g}".replace("-", "−").replace("inf", "∞")
