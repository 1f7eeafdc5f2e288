"""Keeping up with a reader who corrects a function, and runs its cell again.

That only gives the function's name a new meaning, while a view still holds the old function,
perhaps deep inside an agent. So the view swaps in the new one, in a copy of whatever held it.
"""

import copy
import dataclasses
import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from types import CodeType
from typing import Any

from tictactoe.errors import is_library
from tictactoe.tracing.copying import is_own_class

# From a view, by way of its seating, an agent and its parts, down to a function.
DEEPEST = 8
# Anything longer holds results, not functions.
LONGEST = 40


def _defined_now(definition: Any) -> Any:
    """What its name now stands for, where it was defined."""
    inner = inspect.unwrap(definition)
    home = getattr(inner, "__globals__", None)
    home = home or getattr(sys.modules.get(inner.__module__), "__dict__", {})
    now: Any = home.get(inner.__name__)
    return now if _is_definition(now) and now.__name__ == inner.__name__ else None


def _is_definition(thing: Any) -> bool:
    return inspect.isclass(thing) or (callable(thing) and inspect.isfunction(inspect.unwrap(thing)))


def _is_current(definition: Any) -> bool:
    now = _defined_now(definition)
    return now is not None and inspect.unwrap(now) is inspect.unwrap(definition)


def _swapped(thing: Any, swap: Callable[[Any], Any], depth: int = DEEPEST) -> Any:
    """`thing` with `swap` applied to each function and class in it. Itself, if none changes."""

    def inside(parts: Any) -> Any:
        return _swapped(parts, swap, depth - 1) if depth else parts

    def each(parts: dict[Any, Any]) -> dict[Any, Any]:
        new = {key: inside(part) for key, part in parts.items()} if len(parts) <= LONGEST else parts
        return parts if all(new[key] is parts[key] for key in new) else new

    if inspect.ismethod(thing):
        owner = inside(thing.__self__)
        return thing if owner is thing.__self__ else getattr(owner, thing.__name__)
    if _is_definition(thing):
        for cell in getattr(thing, "__closure__", None) or ():
            with suppress(ValueError):
                inside(cell.cell_contents)  # Seen, though a closure cannot be given another.
        return swap(thing)
    if isinstance(thing, partial):
        old = thing.func, thing.args, thing.keywords
        new = _swapped(old, swap, depth)
        return thing if new is old else partial(new[0], *new[1], **new[2])
    if type(thing) is dict:
        return each(thing) if len(thing) <= LONGEST else thing
    if type(thing) in (list, tuple):
        items = dict(enumerate(thing[: LONGEST + 1]))
        return thing if (new := each(items)) is items else type(thing)(new.values())
    if (kind := swap(type(thing))) is not type(thing):
        # Only a class that is no more than its fields can be made again without its arguments.
        with suppress(TypeError):
            if isinstance(thing, tuple):
                return kind(*thing)
            return kind(**{f.name: getattr(thing, f.name) for f in dataclasses.fields(thing)})
        return thing
    if inspect.ismodule(thing) or not (parts := getattr(thing, "__dict__", None)):
        return thing
    if (new := each(parts)) is not parts:
        vars(thing := copy.copy(thing)).update(new)
    return thing


def definitions_in(things: Any) -> list[Any]:
    found: dict[int, Any] = {}
    _swapped(things, lambda definition: found.setdefault(id(definition), definition))
    return list(found.values())


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        yield from _names_in(inner) if isinstance(inner, CodeType) else ()


def _helper_in(value: Any) -> Any:
    """Data comes and goes while a function runs. Only its class can be corrected."""
    return value if callable(value) else type(value) if is_own_class(type(value)) else None


def _helpers_of(things: Any) -> list[tuple[dict[str, Any], str, Any]]:
    """Each global that their code may call, however far down: its home, name and meaning."""
    found, queue, seen = [], definitions_in(things), set[int]()
    for definition in queue:
        if id(definition) in seen:
            continue
        seen.add(id(definition))
        if inspect.isclass(definition):
            for base in filter(is_own_class, definition.__mro__):
                queue += filter(_is_definition, vars(base).values())
        elif not is_library((inner := inspect.unwrap(definition)).__code__.co_filename):
            home = inner.__globals__
            for name in _names_in(inner.__code__):
                if (helper := _helper_in(home.get(name))) is not None:
                    found.append((home, name, helper))
                    queue += definitions_in(helper)
    return found


class Follower:
    def __init__(self, things: Any) -> None:
        # One that has already been replaced was kept on purpose, perhaps to compare the two.
        self._followed = list(filter(_is_current, definitions_in(things)))
        # A helper needs no swapping, for it is looked up at each call, but old results go stale.
        self._helpers = _helpers_of(things)
        # The names of those that have changed, but could not be swapped.
        self.stuck: set[str] = set()

    def _replaced(self) -> list[Any]:
        return [each for each in self._followed if _defined_now(each) and not _is_current(each)]

    def changed(self) -> set[str]:
        """The names that have been defined again, and are not yet taken up by `renewed`."""
        return {each.__name__ for each in self._replaced()} | {
            name for home, name, helper in self._helpers if _helper_in(home.get(name)) is not helper
        }

    def renewed(self, things: Any) -> tuple[Any, set[str]]:
        """`things` with the latest definitions, and the names of those that were swapped in."""
        if not (names := self.changed()):
            return things, set()
        new = {id(each): _defined_now(each) for each in self._replaced()}
        things = _swapped(things, lambda definition: new.get(id(definition), definition))
        self._followed = [new.get(id(each), each) for each in self._followed]
        self.stuck |= {each.__name__ for each in definitions_in(things) if id(each) in new}
        self._helpers = _helpers_of(things)
        return things, names - self.stuck
