"""Reading a grid of marks: as people type or paste it, and as programs hold it in lists."""

import re
import unicodedata
from typing import Any

from tictactoe.checks import is_number
from tictactoe.text import quote

LONGEST_TEXT = 100_000
MARKS = {"X": "X", "×": "X", "O": "O", ".": ".", "_": ".", "-": ".", "B": ".", "·": "."}
DELIMITERS = "|,;\t"
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_IGNORED = re.compile("[\ufeff\u200b\"'“”‘’\\[\\]]")
_BAR = re.compile("[│┃║¦]")
_SURELY_RULED = re.compile(r"[-_|:\s]*[+=\u2500-\u257f][-_|:\s+=\u2500-\u257f]*")
_MAYBE_RULED = re.compile(r"[|:\s]*[-_][-_|:\s]*")
NUMBERS = {0: ".", 1: "X", -1: "O", 2: "O"}


def read_cells(text: str, rows: int, columns: int) -> str:
    """One character for each square, row by row: "X", "O" or "."."""
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"{len(text):,} characters are too many for a position")
    text = _IGNORED.sub("", _COLOUR_CODE.sub("", unicodedata.normalize("NFKC", text)))
    lines = [part for line in _BAR.sub("|", text).splitlines() for part in line.split("/")]
    lines = [line for line in lines if not _SURELY_RULED.fullmatch(line)]

    readings, errors = set(), []
    for candidate in _candidate_rows(lines, columns):
        try:
            readings.add(_read_rows(candidate, rows, columns))
        except ValueError as error:
            errors.append(error)
    if len(readings) > 1:
        raise ValueError("this position can be read in two ways: write '.' for each empty square")
    if not readings:
        raise errors[0]
    return readings.pop()


def _candidate_rows(lines: list[str], columns: int) -> list[list[str]]:
    """Dashes alone may be a ruled line or an empty row, and so may spaces. Offer each choice."""

    def is_dashed_row(line: str) -> bool:
        return line.count("-") + line.count("_") == columns

    inked = [line for line in lines if line.strip()]
    return [
        [line for line in inked if is_dashed_row(line) or not _MAYBE_RULED.fullmatch(line)],
        [line for line in inked if not _MAYBE_RULED.fullmatch(line)],
        inked,
        [line for line in lines if line],
    ]


def _read_rows(lines: list[str], rows: int, columns: int) -> str:
    if not lines:
        raise ValueError("the position is blank: write one like 'XXO/XO./...'")
    if len(lines) == 1:
        return _read_row(lines[0], 1, rows * columns, columns, f"a {rows}×{columns} board")
    if len(lines) != rows:
        raise ValueError(
            f"the position has {len(lines)} rows, but a {rows}×{columns} board has {rows}"
            " (for another size, pass its rules)"
        )
    return "".join(
        _read_row(line, row * columns + 1, columns, columns, f"row {row + 1}")
        for row, line in enumerate(lines)
    )


def _read_row(line: str, first: int, count: int, columns: int, what: str) -> str:
    """The `count` squares from square `first` on."""
    if fields := _fields(line, count):
        cells = [_scan(field, first + at) or "." for at, field in enumerate(fields)]
        if all(len(cell) == 1 for cell in cells):
            return "".join(cells)

    groups: list[str] = []
    for group in re.findall(rf"[^\s{DELIMITERS}]+", line):
        groups.append(_scan(group, first + sum(map(len, groups))))
    found = "".join(groups)
    if len(found) != count:
        raise ValueError(
            f"{what} has {count} squares, but {quote(line.strip())} gives {len(found)}"
            " (write '.' for an empty square)"
        )
    if count > columns and {len(group) for group in groups} not in ({1}, {columns}, {count}):
        raise ValueError(f"{quote(line.strip())} does not divide into rows of {columns}")
    return found


def _fields(line: str, count: int) -> list[str] | None:
    """One piece of text a square, where the layout allows a blank to mean an empty square."""
    delimiter = next((mark for mark in DELIMITERS if mark in line), None)
    if delimiter is None:
        one_each = len(line) == count and " " in line and not re.search(r"\d\d", line)
        return [character.strip() for character in line] if one_each else None
    fields = [field.strip() for field in line.split(delimiter)]
    if len(fields) == count + 2 and not fields[0] and not fields[-1]:
        fields = fields[1:-1]
    plain = not any(re.search(rf"[\s{DELIMITERS}]", field) for field in fields)
    return fields if len(fields) == count and plain else None


def _scan(text: str, square: int) -> str:
    """The marks in a run of characters that begins at `square`."""
    cells = ""
    while text:
        number = str(square + len(cells))
        if text[0].upper() in MARKS:
            cells, text = cells + MARKS[text[0].upper()], text[1:]
        elif text.startswith(number):
            cells, text = cells + ".", text[len(number) :]
        elif text[0] == "0":
            raise ValueError(f"square {number} holds a zero: write the letter O, or '.' if empty")
        elif text[0].isdigit():
            raise ValueError(
                f"{quote(text)} stands at square {number}: only a square's own number means empty"
            )
        else:
            raise ValueError(f"{text[0]!r} at square {number} is not X, O or '.'")
    return cells


def read_grid(grid: Any, rows: int, columns: int) -> str:
    """One character for each square, row by row: "X", "O" or "."."""
    if not isinstance(items := _plain(grid), list | tuple):
        raise ValueError(
            f"a position is text such as 'XXO/XO./...', or a list of rows, not {quote(grid)}"
        )
    if len(items) not in (rows, rows * columns):
        raise ValueError(
            f"a {rows}×{columns} board has {rows} rows or {rows * columns} squares, but the list"
            f" has {len(items):,} items (for another size, pass its rules)"
        )
    squares = items = [_plain(item) for item in items]
    if len(items) == rows and (columns > 1 or isinstance(items[0], list | tuple)):
        if all(isinstance(row, str) for row in items):
            return read_cells("/".join(items), rows, columns)
        for number, row in enumerate(items, 1):
            if not isinstance(row, list | tuple | str) or len(row) != columns:
                raise ValueError(f"row {number} needs {columns} squares, but is {quote(row)}")
        squares = [_plain(square) for row in items for square in row]
    return _marks(squares)


def _plain(item: Any) -> Any:
    return item.tolist() if hasattr(item, "tolist") else item


def _marks(squares: list[Any]) -> str:
    numbers = {at: square for at, square in enumerate(squares, 1) if is_number(square)}
    # Many programs begin with [1, 2, 3, …], and write each mark over its number.
    is_numbered = all(
        square == at or square in ("X", "O", "x", "o") for at, square in enumerate(squares, 1)
    )
    if is_numbered:
        squares = ["." if at in numbers else square for at, square in enumerate(squares, 1)]
    elif {-1, 2} <= set(numbers.values()):
        raise ValueError("the position has both -1 and 2: write 1 for X, 0 if empty, and one for O")
    return "".join(_mark(square, at) for at, square in enumerate(squares, 1))


def _mark(square: Any, at: int) -> str:
    if is_number(square) and square in NUMBERS:
        return NUMBERS[int(square)]
    text = "" if square is None else square.strip().upper() if isinstance(square, str) else None
    if text in ("", str(at)):
        return "."
    if text is None or text not in MARKS:
        raise ValueError(
            f"square {at} holds {quote(square)}: write 'X' or 1, 'O' or -1, and None or 0 if empty"
        )
    return MARKS[text]
