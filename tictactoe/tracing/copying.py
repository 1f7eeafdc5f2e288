"""A copy of someone's function, which can be called without touching their counters and caches."""

from __future__ import annotations

import builtins
import sys
from array import array
from collections import deque
from contextlib import suppress
from copy import copy
from functools import lru_cache, partial
from inspect import ismemberdescriptor
from itertools import count
from random import Random
from types import CellType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from tictactoe.errors import is_library

# Anything longer holds results, and what is inside it is shared.
LONGEST = 40


def is_own_class(kind: type) -> bool:
    """Whether the user wrote it, in a file or in a notebook, which has none."""
    if not isinstance(module := vars(kind).get("__module__"), str):
        return False
    if file := getattr(sys.modules.get(module), "__file__", None):
        return not is_library(file)
    # Code that is run with no name of its own says that it is in "builtins".
    return module == "builtins" or module not in sys.builtin_module_names


def slots_of(kind: type) -> list[Any]:
    own = filter(is_own_class, kind.__mro__)
    return [member for base in own for member in vars(base).values() if ismemberdescriptor(member)]


class _Globals(dict[str, Any]):
    """A module's names, each copied when it is first read."""

    def __init__(self, real: dict[str, Any], copier: Copier) -> None:
        super().__init__(print=lambda *_, **__: None, __builtins__=builtins)
        self.real, self.copier = real, copier

    def __missing__(self, name: str) -> Any:
        if name in self.real:
            return self.setdefault(name, self.copier.copied(self.real[name]))
        return self.setdefault(name, vars(builtins)[name])


class Copier:
    """Copies a function with all that it can reach. A `functools.cache` begins empty."""

    def __init__(self, shared: type) -> None:
        # By the id of each original, which is kept so that no other object gets that id.
        self._copies: dict[int, tuple[Any, Any]] = {id(shared): (shared, shared)}
        self._scopes: dict[int, _Globals] = {}
        self.met_a_cache = False

    def copied(self, thing: Any) -> Any:
        if id(thing) not in self._copies:
            made = thing
            # An enum, for one, cannot be subclassed.
            with suppress(TypeError):
                made = self._outside(thing)
            # It is noted before it is filled, for a function may hold itself.
            if self._copies.setdefault(id(thing), (thing, made))[1] is made is not thing:
                self._fill(thing, made)
        return self._copies[id(thing)][1]

    def _outside(self, thing: Any) -> Any:
        match thing:
            case FunctionType() if not is_library(thing.__code__.co_filename):
                names = thing.__globals__
                scope = self._scopes.setdefault(id(names), _Globals(names, self))
                noted = self._copies.setdefault
                cells = [noted(id(cell), (cell, CellType()))[1] for cell in thing.__closure__ or ()]
                return FunctionType(thing.__code__, scope, thing.__name__, None, tuple(cells))
            case MethodType():
                return MethodType(self.copied(thing.__func__), self.copied(thing.__self__))
            case staticmethod() | classmethod():
                return type(thing)(self.copied(thing.__func__))
            case partial():
                parts = self.copied((thing.func, *thing.args))
                return partial(*parts, **self.copied(thing.keywords))
            case ModuleType() if not is_library(vars(thing).get("__file__") or "<frozen"):
                return ModuleType(thing.__name__)
            case type() if is_own_class(thing):
                members = {"__slots__": (), "__module__": thing.__module__}
                return type(thing.__name__, (thing,), members)
            case type():
                return thing
            case tuple() if type(thing) is tuple and len(thing) <= LONGEST:
                return tuple(map(self.copied, thing))
            case count():
                return count()
            case dict() | list() | set() | deque() | Random() | SimpleNamespace():
                return copy(thing)
        if isinstance(thing, array | bytearray) or hasattr(type(thing), "__array_interface__"):
            return copy(thing)
        if hasattr(type(thing), "cache_info"):
            self.met_a_cache = True
            return lru_cache(**thing.cache_parameters())(self.copied(thing.__wrapped__))
        kind = self.copied(type(thing))
        return thing if kind is type(thing) else object.__new__(kind)

    def _fill(self, thing: Any, made: Any) -> None:
        match thing:
            case FunctionType():
                made.__defaults__ = self.copied(thing.__defaults__)
                made.__kwdefaults__ = self.copied(thing.__kwdefaults__)
                cells = zip(thing.__code__.co_freevars, thing.__closure__ or (), strict=True)
                for name, cell in cells:
                    with suppress(ValueError):  # A cell may be empty.
                        held = cell.cell_contents
                        # `super()` counts from the class that the method was written in.
                        held = held if name == "__class__" else self.copied(held)
                        self._copies[id(cell)][1].cell_contents = held
            case ModuleType():
                made.__getattr__ = lambda name: self.copied(getattr(thing, name))
                return
            case type():
                for base in filter(is_own_class, reversed(thing.__mro__)):
                    for name, member in vars(base).items():
                        if callable(member) or not name.startswith("__"):
                            setattr(made, name, self.copied(member))
                return
            case dict() | list() if len(thing) <= LONGEST:
                for key in list(thing) if isinstance(thing, dict) else range(len(thing)):
                    made[key] = self.copied(thing[key])
        for slot in slots_of(type(thing)):
            with suppress(AttributeError):  # A slot may be empty.
                slot.__set__(made, self.copied(slot.__get__(thing)))
        for name, part in list(getattr(thing, "__dict__", {}).items()):
            vars(made)[name] = self.copied(part)
