"""Catching a student's code in the act of calling the course's solutions, or changing its code."""

import builtins
import dataclasses
import inspect
import math
import operator
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pkgutil import resolve_name
from types import CodeType, FrameType, FunctionType
from typing import Any

import course
from course.exercises.mistakes import Function
from course.exercises.solution_calls import GROUPS, paths_in

_COURSE = os.path.dirname(course.__file__)
# Honest notebooks replace these, and no verdict depends on them.
HARMLESS = {"input", "print", "display", "exit", "quit", "help", "_", "__repr__", "__str__"}
# Where the cases, and what each stage is worth, are kept in tables.
TABLES = ("course.exercises.checkers.", "course.exercises.projects.")


def watch(paths: Iterable[str], report: Callable[[str], None]) -> None:
    """From now on, report each of these, or of GROUPS, that a learner's code calls.

    The functions themselves are altered, for good, so no alias or import gets round it. That suits
    only a process that is there to run one notebook. Those that need torch or numba are watched
    only where it is loaded.
    """
    needs = {"neural": "torch", "fast": "numba"}
    for path in paths_in(*GROUPS).union(paths):
        # A dataclass's generated methods have no path that leads to them.
        if needs.get(path.split(".")[1], "sys") in sys.modules and "<" not in path:
            found = resolve_name(path)
            function = inspect.unwrap(getattr(found, "fget", found))
            if inspect.isfunction(function) and not function.__closure__:
                _wire(function, partial(report, path))


def _wire(function: Any, report: Callable[[], None]) -> None:
    # The copy recurses into itself, at full speed.
    scope, code = dict(function.__globals__), function.__code__
    copy = FunctionType(code, scope, None, function.__defaults__)
    copy.__kwdefaults__ = function.__kwdefaults__
    if function.__qualname__ == function.__name__:
        scope[function.__name__] = copy

    def call(*arguments: Any, **options: Any) -> Any:
        if _is_learners_call(sys._getframe(2)):  # noqa: SLF001
            report()
        return copy(*arguments, **options)

    # `inspect` finds the signature and the source as before, with no `__wrapped__` to call.
    function.__signature__ = inspect.signature(function)
    place = {name: getattr(code, name) for name in ("co_filename", "co_firstlineno", "co_name")}
    function.__code__ = _tripwire.__code__.replace(**place)
    function.__defaults__, function.__kwdefaults__ = None, {"_call": call}


def _tripwire(*arguments: Any, _call: Function, **options: Any) -> Any:
    return _call(*arguments, **options)


def _is_learners_call(frame: FrameType | None) -> bool:
    """Not if a check made it, or another watched function."""
    while frame and not _is_a_checks(frame.f_code):
        frame = frame.f_back
    return not frame or frame.f_code.co_qualname.startswith(("Trial.attempt_part", "Host."))


def _is_a_checks(code: CodeType) -> bool:
    """A checker's plain helper, such as `optimal_moves`, works for whoever called it."""
    folder = os.path.basename(os.path.dirname(code.co_filename))
    is_helper = folder == "checkers" and "." not in code.co_qualname
    return code.co_filename.startswith(_COURSE) and not is_helper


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
