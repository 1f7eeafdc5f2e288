"""A game's rules: a grid, its winning lines, and optional gravity."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NoReturn

from tictactoe.checks import whole_number
from tictactoe.game.state import parsing_advice
from tictactoe.text import quote

LARGEST_SIDE = 19

Line = tuple[int, ...]
# Maps each square to the square it lands on.
Permutation = dict[int, int]


class _Shared(Permutation):
    """Every board of a game uses this one, so a slip that changed it would spoil them all."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a game's symmetry cannot be changed: make a copy with dict(symmetry)")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type, tuple[Permutation]]:
        return _Shared, (dict(self),)


class Tallies:
    """A tally is one number that holds a small counter for every line, side by side.

    Adding a square's step raises the counter of each line through it. Each starts so that its top
    bit comes on when its line is full. So one `+` and one `&` find a win, on any board.
    """

    def __init__(self, rules: Rules) -> None:
        top = (max(map(len, rules.lines)) - 1).bit_length()
        self.start = self.full = 0
        steps = [0] * (rules.size + 1)
        for index, line in enumerate(rules.lines):
            one = 1 << index * (top + 1)
            self.start += (2**top - len(line)) * one
            self.full += 2**top * one
            for square in line:
                steps[square] += one
        # For each square: its bit, its step, the square that it opens above it, and `full`.
        self.squares = [
            (1 << square, step, max(0, square - rules.columns) if rules.gravity else 0, self.full)
            for square, step in enumerate(steps)
        ]


@dataclass(frozen=True, repr=False)
class Rules:
    """Squares are numbered from 1, row by row. Whoever first fills one of `lines` wins.

    With gravity, only the lowest empty square of each column may be played.
    """

    rows: int
    columns: int
    lines: tuple[Line, ...]
    gravity: bool = False
    _recipe: str = field(default="", compare=False, kw_only=True)
    # What Board.play needs. They are set at once, for a cached property is slower to read.
    _tallies: Tallies = field(compare=False, init=False)
    _kept: dict[tuple[int, int, str], Any] = field(compare=False, init=False, default_factory=dict)

    def __post_init__(self) -> None:
        _check_sides(self.rows, self.columns)
        lines = {
            tuple(sorted({whole_number("a line's square", s, 1, self.size) for s in line}))
            for line in self.lines
        }
        if not lines or () in lines:
            raise ValueError("rules need at least one winning line, and every line a square")
        object.__setattr__(self, "lines", tuple(sorted(lines)))
        object.__setattr__(self, "_tallies", Tallies(self))

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the tables, for a board is sent to another process at every move."""
        fields = self.rows, self.columns, self.lines, self.gravity, self._recipe
        return _rebuilt, (type(self), *fields)

    @classmethod
    def in_a_row(cls, rows: int = 3, columns: int = 3, k: int = 3) -> Rules:
        """Win with k marks in a row: across, down or diagonally."""
        recipe = f"in_a_row({rows}, {columns}, {k})"
        return cls(rows, columns, tuple(_runs(rows, columns, k)), _recipe=recipe)

    @classmethod
    def whole_line(cls, rows: int, columns: int) -> Rules:
        """Win with a full row or column, or a full diagonal if the board is square."""
        _check_sides(rows, columns)
        lines = [*_runs(rows, columns, columns, [(0, 1)]), *_runs(rows, columns, rows, [(1, 0)])]
        if rows == columns:
            lines += _runs(rows, columns, rows, [(1, 1), (1, -1)])
        return cls(rows, columns, tuple(lines), _recipe=f"whole_line({rows}, {columns})")

    @classmethod
    def connect_four(cls, rows: int = 6, columns: int = 7) -> Rules:
        """Four in a row, where marks fall to the bottom of their column."""
        _check_sides(rows, columns)
        if max(rows, columns) < 4:
            raise ValueError(f"four in a row does not fit on a {rows}×{columns} board")
        recipe = f"connect_four({rows}, {columns})"
        return cls(rows, columns, tuple(_runs(rows, columns, 4)), True, _recipe=recipe)

    @cached_property
    def size(self) -> int:
        return self.rows * self.columns

    @property
    def squares(self) -> range:
        return range(1, self.size + 1)

    @cached_property
    def symmetries(self) -> tuple[Permutation, ...]:
        """The turns and flips that keep the winning lines and gravity. The identity is first."""
        found: list[Permutation] = []
        for transpose in (False, True) if self.rows == self.columns else (False,):
            for flip_rows in (False, True):
                for flip_columns in (False, True):
                    if self.gravity and (transpose or flip_rows):
                        continue
                    image = self._permutation(transpose, flip_rows, flip_columns)
                    moved = {tuple(sorted(image[s] for s in line)) for line in self.lines}
                    if moved == set(self.lines) and image not in found:
                        found.append(_Shared(image))
        return tuple(found)

    def _permutation(self, transpose: bool, flip_rows: bool, flip_columns: bool) -> Permutation:
        image = {}
        for square in self.squares:
            row, column = divmod(square - 1, self.columns)
            row = self.rows - 1 - row if flip_rows else row
            column = self.columns - 1 - column if flip_columns else column
            row, column = (column, row) if transpose else (row, column)
            image[square] = row * self.columns + column + 1
        return image

    @cached_property
    def line_masks(self) -> tuple[int, ...]:
        """Each line as a bit mask, in which square s is bit s."""
        return tuple(sum(1 << square for square in line) for line in self.lines)

    @cached_property
    def masks_through(self) -> tuple[tuple[int, ...], ...]:
        """For each square, the masks of the lines through it."""
        return tuple(
            tuple(mask for mask in self.line_masks if mask >> square & 1)
            for square in range(self.size + 1)
        )

    @cached_property
    def _hash(self) -> int:
        return hash((self.rows, self.columns, self.lines, self.gravity))

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        if self._recipe:
            return f"Rules.{self._recipe}"
        return f"Rules({self.rows}, {self.columns}, {self.lines}, gravity={self.gravity})"


@lru_cache(maxsize=16)
def _rebuilt(kind: type[Rules], *fields: Any) -> Rules:
    rules = kind(*fields[:-1], _recipe=fields[-1])
    # That one has kept its positions, which need not be worked out again.
    return TIC_TAC_TOE if rules.__reduce__() == TIC_TAC_TOE.__reduce__() else rules


def _check_sides(rows: int, columns: int) -> None:
    whole_number("rows", rows, 1, LARGEST_SIDE)
    whole_number("columns", columns, 1, LARGEST_SIDE)


def _runs(
    rows: int,
    columns: int,
    k: int,
    directions: Iterable[tuple[int, int]] = ((0, 1), (1, 0), (1, 1), (1, -1)),
) -> Iterator[Line]:
    _check_sides(rows, columns)
    whole_number(f"k on a {rows}×{columns} board", k, 1, max(rows, columns))
    for down, across in directions:
        for row in range(rows - down * (k - 1)):
            for column in range(columns):
                if 0 <= column + across * (k - 1) < columns:
                    yield tuple(
                        (row + down * i) * columns + column + across * i + 1 for i in range(k)
                    )


TIC_TAC_TOE = Rules.in_a_row()
CONNECT_FOUR = Rules.connect_four()


def rules_or_default(rules: Rules | None) -> Rules:
    if rules is None:
        return TIC_TAC_TOE
    if not isinstance(rules, Rules):
        advice = parsing_advice(rules)
        raise ValueError(f"rules must be like Rules.in_a_row(4, 4, 3), not {quote(rules)}{advice}")
    return rules
