"""Seeing whether the code in this process has changed the course's own."""

import builtins
import dataclasses
import math
import operator
import sys
from collections.abc import Mapping
from types import CodeType, FunctionType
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
        self._before = {
            name: {
                member: _parts(value, name.startswith(TABLES))
                for member, value in vars(owner).items()
                if _is_sealed(owner, member, value)
            }
            for name, owner in self._owners.items()
        }

    def broken(self) -> str:
        """The name of something that has been changed, if anything has."""
        for name, owner in self._owners.items():
            now, is_table = vars(owner), name.startswith(TABLES)
            for member, before in self._before[name].items():
                if member not in now or not _is_same(before, _parts(now[member], is_table)):
                    return f"{name}.{member}"
            for member in now.keys() - self._before[name].keys():
                if _is_sealed(owner, member, now[member]) and _can_matter(name, owner, member):
                    return f"{name}.{member}"
        return ""


def _is_sealed(owner: Any, member: str, value: object) -> bool:
    """Not the notes that Python keeps, such as `__slotnames__`, nor a module's counters."""
    if member in HARMLESS or member.startswith("_repr_"):
        return False
    is_field = isinstance(owner, type) and not member.startswith("__")
    return callable(value) or member.isupper() or is_field


def _parts(value: Any, is_table: bool) -> list[object]:
    bare = value.fget if type(value) is property else value
    if type(bare) is FunctionType:
        return [bare.__code__]
    if not is_table:
        return [value]
    if dataclasses.is_dataclass(type(value)) and type(value).__module__.startswith("course."):
        inside = list(vars(value).values())
    elif isinstance(value, Mapping):
        inside = list(value.values())
    else:
        inside = list(value) if isinstance(value, list | tuple) else []
    return [value, *(part for each in inside for part in _parts(each, is_table))]


def _is_same(before: list[object], now: list[object]) -> bool:
    """A module that is reloaded has new functions, with equal code."""
    if len(before) != len(now):
        return False
    return all(map(operator.is_, before, now)) or all(
        old is new or (type(new) is CodeType and old == new)
        for old, new in zip(before, now, strict=True)
    )


def _can_matter(name: str, owner: Any, member: str) -> bool:
    """Of a new member. A helper added to Board hides nothing, and changes no verdict."""
    hidden = owner.__mro__[1:] if isinstance(owner, type) else [builtins]
    return owner is not builtins and (
        name.startswith("course") or any(hasattr(each, member) for each in hidden)
    )
