"""Catching a student's code in the act of calling one of the course's own solutions."""

import inspect
import os
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pkgutil import resolve_name
from types import CodeType, FrameType, FunctionType
from typing import Any

import course
from course.exercises.mistakes import Function
from course.exercises.solution_calls import GROUPS, paths_in

_COURSE = os.path.dirname(course.__file__)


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
    is_helper = folder in ("checkers", "common") and "." not in code.co_qualname
    return code.co_filename.startswith(_COURSE) and not is_helper
