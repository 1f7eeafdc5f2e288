"""Values as JSON, for a reply from code that is not trusted. Reading one runs nothing of its own.

Unpickling would. What is not plain data arrives as its text alone, and equals nothing.
"""

import dataclasses
import numbers
from collections import deque
from collections.abc import Iterator, KeysView, Mapping, ValuesView
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from importlib import import_module
from itertools import islice
from typing import Any

from tictactoe.game import Board, NumberTree, Rules
from tictactoe.game.state import unwrap
from tictactoe.text import quote

CONTAINERS: dict[str, Any] = {
    kind.__name__: kind for kind in (list, tuple, set, frozenset, deque, Iterator)
}
ATOMS = {int, float, str, bool, type(None)}
MOST_YIELDED, MOST_LINES = 100_000, 5000


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Opaque:
    text: str

    def __repr__(self) -> str:
        return self.text


def encode(value: Any, classes: dict[str, type] | None = None) -> Any:
    """A list is a tag, and then the parts. `classes` gathers those that decoding will need."""

    if type(value) in ATOMS:
        return value

    def tagged(tag: str, *parts: Any) -> list[Any]:
        return [tag, *(encode(part, classes) for part in parts)]

    def named(tag: str, *parts: Any) -> list[Any]:
        if classes is not None:
            classes[type(value).__name__] = type(value)
        return tagged(tag, type(value).__name__, quote(value, 200), *parts)

    match value := unwrap(value):
        case Enum():
            return named("member", value.name)
        case list() | tuple():
            return tagged("list" if isinstance(value, list) else "tuple", *value)
        case int() | float() | str():
            return value
        case _ if hasattr(value, "dtype") and hasattr(value, "tolist"):
            is_scalar = not hasattr(type(value), "__len__")
            return encode(value.tolist()) if is_scalar else tagged("array", value.tolist())
        case Fraction() | Decimal() | complex():
            return [type(value).__name__, str(value)]
        case numbers.Real():
            return float(value)
        case bytes():
            return ["bytes", value.hex()]
        case range():
            return ["range", value.start, value.stop, value.step]
        case Mapping():
            return tagged("dict", *value.items())
        case KeysView() | ValuesView():
            return tagged("Iterator", *value)
        case Board():
            return tagged("Board", str(value), value.rules, value.to_move)
        case Rules():
            return tagged("Rules", value.rows, value.columns, value.lines, value.gravity)
        case NumberTree():
            return ["NumberTree", str(value)]
    for tag, kind in CONTAINERS.items():
        if isinstance(value, kind):
            return tagged(tag, *(islice(value, MOST_YIELDED) if kind is Iterator else value))
    if dataclasses.is_dataclass(type(value)):
        return named("record", {f.name: getattr(value, f.name) for f in dataclasses.fields(value)})
    if hasattr(value, "__dict__") and any("__eq__" in vars(k) for k in type(value).__mro__[:-1]):
        return named("record", vars(value))
    return ["Opaque", quote(value, 200)]


def decode(data: Any, classes: Mapping[str, type]) -> Any:
    """Of `classes` alone, objects are made. Data that `encode` did not write may raise anything."""
    if type(data) is not list:
        return data
    tag, parts = data[0], [decode(part, classes) for part in data[1:]]
    match tag, parts:
        case "Iterator", _:
            return iter(parts)
        case _ if tag in CONTAINERS:
            return CONTAINERS[tag](parts)
        case "dict", _:
            return dict(parts)
        case "array", [items]:
            return import_module("numpy").array(items)
        case "Fraction", [text] if "e" not in text.lower():
            return Fraction(text)
        case "Decimal", [text]:
            return Decimal(text)
        case "complex", [text]:
            return complex(text)
        case "bytes", [text]:
            return bytes.fromhex(text)
        case "range", _ if len(range(*parts)) <= MOST_YIELDED:
            return range(*parts)
        case "Board", _:
            return Board.parse(*parts)
        case "Rules", [_, _, lines, _] if len(lines) <= MOST_LINES:
            return _rules(*parts)
        case "NumberTree", [text]:
            return NumberTree.parse(text)
        case "member", [name, _, member] if name in classes:
            return vars(classes[name])["_member_map_"][member]
        case "record", [name, _, fields] if name in classes:
            record: object = object.__new__(classes[name])
            for field, value in fields.items():
                object.__setattr__(record, field, value)
            return record
        case "member" | "record", [_, text, _]:
            return Opaque(str(text))
    return Opaque(str(parts[0]))


_rules = lru_cache(maxsize=16)(Rules)
