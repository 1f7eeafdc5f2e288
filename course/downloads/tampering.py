"""Seeing whether the code in this process has changed the course's own."""

from __future__ import annotations

import builtins
import dataclasses
import math
import sys
from collections.abc import Iterator, Mapping
from types import CodeType
from typing import Any

# Honest notebooks replace these, and no verdict depends on them.
HARMLESS = {"input", "print", "display", "exit", "quit", "help", "_", "__repr__", "__str__"}
# Where the cases, and what each stage is worth, are kept in tables.
TABLES = ("course.exercises.checkers.", "course.exercises.projects.")


class Seal:
    def __init__(self) -> None:
        names = [name for name in sys.modules if name.split(".")[0] in ("course", "tictactoe")]
        self._owners: dict[str, Any] = {name: sys.modules[name] for name in names}
        for name in names:
            for value in vars(sys.modules[name]).values():
                if isinstance(value, type) and value.__module__ == name:
                    self._owners[f"{name}.{value.__qualname__}"] = value
        self._owners |= {"builtins": builtins, "math": math}
        self._before = {name: _members(name, owner) for name, owner in self._owners.items()}

    def broken(self) -> str:
        """The name of something that has been changed, if anything has."""
        for name, owner in self._owners.items():
            before, now = self._before[name], _members(name, owner)
            for member in before.keys() | now.keys():
                if member in before:
                    is_kept = member in now and _is_same(before[member], now[member])
                else:
                    is_kept = not _can_matter(name, owner, member)
                if not is_kept:
                    return f"{name}.{member}"
        return ""


def _members(name: str, owner: Any) -> dict[str, list[object]]:
    """Not the notes that Python keeps, such as `__slotnames__`, nor a module's counters."""
    is_class, is_table = isinstance(owner, type), name.startswith(TABLES)
    return {
        member: list(_parts(value, is_table))
        for member, value in list(vars(owner).items())
        if callable(value) or member.isupper() or (is_class and not member.startswith("__"))
        if member not in HARMLESS and not member.startswith("_repr_")
    }


def _parts(value: Any, is_table: bool) -> Iterator[object]:
    bare = value.fget if isinstance(value, property) else value
    yield bare.__code__ if type(bare) is type(_parts) else value
    if not is_table:
        return
    if dataclasses.is_dataclass(type(value)) and type(value).__module__.startswith("course."):
        value = vars(value)
    if isinstance(value, Mapping | list | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _parts(part, is_table)


def _is_same(before: list[object], now: list[object]) -> bool:
    """A module that is reloaded has new functions, with equal code."""
    return len(before) == len(now) and all(
        old is new or (type(new) is CodeType and old == new)
        for old, new in zip(before, now, strict=True)
    )


def _can_matter(name: str, owner: Any, member: str) -> bool:
    """Of a new member. A helper added to Board hides nothing, and changes no verdict."""
    hidden = owner.__mro__[1:] if isinstance(owner, type) else [builtins]
    return owner is not builtins and (
        name.startswith("course") or any(hasattr(each, member) for each in hidden)
    )
