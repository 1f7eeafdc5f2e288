"""The checks on a number, a name or a function that someone gives us.

Their games are checked in game/checking.py.
"""

import difflib
import inspect
import math
import numbers
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeGuard, TypeVar

from tictactoe.text import listed, name_of, quote

Function = Callable[..., Any]
Kind = TypeVar("Kind")


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def is_finite(value: Any) -> bool:
    """A number of any library will do."""
    try:
        return math.isfinite(value)
    except (TypeError, ValueError):
        return False


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    if not (is_number(value) and isinstance(value, numbers.Integral) and least <= value <= most):
        raise ValueError(
            f"{name} must be a whole number from {least:,} to {most:,}, not {quote(value)}"
        )
    return int(value)


def real_number(name: str, value: Any, least: float, most: float) -> float:
    if not (is_number(value) and math.isfinite(value) and least <= value <= most):
        raise ValueError(f"{name} must be a number from {least:g} to {most:g}, not {quote(value)}")
    return float(value)


def typed_number(kind: type, name: str, text: str) -> Any:
    """An int or a float from what someone typed."""
    try:
        return kind(re.sub(r",(?=\d{3}\b)", "", text) if kind is int else text.replace("−", "-"))
    except ValueError:
        wanted = "a whole number" if kind is int else "a number"
        raise ValueError(f"{name} must be {wanted}, not {quote(text)}") from None


def seconds_allowed(seconds: Any) -> float:
    return real_number("seconds", seconds, 0.001, 3600)


def instance_of(name: str, value: object, kind: type[Kind], example: str) -> Kind:
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be like {example}, not {quote(value)}")
    return value


def require_function(name: str, value: object, example: str = "") -> None:
    if not callable(value):
        raise ValueError(f"{name} must be a function {example}".rstrip() + f", not {quote(value)}")


def unknown_name(kind: str, name: object, known: Iterable[str]) -> ValueError:
    """The error for a misspelt name: the nearest one if any is near, else the whole list."""
    known = list(known)
    nearest = difflib.get_close_matches(str(name).lower(), known, n=1)
    advice = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(known)}"
    return ValueError(f"there is no {kind} called {quote(name)}: {advice}")


def is_ours(thing: object) -> bool:
    """Whether a function, a class or an object's class comes from this package."""
    return not isinstance(thing, partial) and str(getattr(thing, "__module__", "")).startswith(
        "tictactoe."
    )


def takes(function: Function, parameter: str) -> bool:
    try:
        return parameter in inspect.signature(function).parameters
    except (TypeError, ValueError):
        return False


def further_parameters(function: Function) -> list[inspect.Parameter]:
    """Those with names, after the first."""
    try:
        _, *further = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [p for p in further if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]


def require_only_a_state(function: Function) -> None:
    needed = [p.name for p in further_parameters(function) if p.default is p.empty]
    # Someone's own decorator may supply the rest.
    is_decorated = inspect.isfunction(function) and hasattr(function, "__wrapped__")
    if needed and (is_ours(function) or not is_decorated):
        name = name_of(function)
        raise ValueError(
            f"{name} needs {listed(needed)} as well as a state: pass lambda state:"
            f" {name}(state, ...), or the agent that it returns"
        )


@dataclass(frozen=True)
class Vetted:
    function: Function
    role: str
    wanted: str
    # Given the result, and then the arguments.
    accepts: Callable[..., object]

    @property
    def name(self) -> str:
        return name_of(self.function)

    def __call__(self, *arguments: Any) -> Any:
        result = self.function(*arguments)
        if not self.accepts(result, *arguments):
            advice = " (is a `return` missing?)" if result is None else ""
            raise ValueError(
                f"the {self.role}, {self.name}, returned {quote(result)}, not {self.wanted}{advice}"
            )
        return result


def vetted(
    function: Function,
    role: str,
    wanted: str = "a finite number",
    accepts: Callable[..., object] = lambda result, *_: is_finite(result),
) -> Function:
    """`function`, with its results checked. Ours need no check, and keep their speed."""
    require_function(f"the {role}", function)
    return function if is_ours(function) else Vetted(function, role, wanted, accepts)
