"""Filling in one column of an exported gradebook. Every other byte stays as it was."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

from bs4.dammit import UnicodeDammit

from course.downloads.files import MB
from course.downloads.students import Student
from course.grading.marking import Marked
from tictactoe.errors import quote
from tictactoe.words import counted, listed

LARGEST_FILE = 20 * MB
# The heading of a column that takes marks, and within it the most that it takes.
COLUMNS = {
    "Canvas": r".+ \(\d+\)",
    "Moodle": r"Grade",
    "Blackboard": r".+\[Total Pts: (?P<most>[\d.,]+) .*\] ?\|\d+",
    "Brightspace": r".+ Points Grade(?: <(?:.*MaxPoints:(?P<most>[\d.,]+))?.*>)?",
}
NUMBER = r"\d+([.,]\d+)?"


class Gradebook:
    def __init__(self, path: Path, column: str | None) -> None:
        if not path.is_file() or path.stat().st_size > LARGEST_FILE:
            raise ValueError(f"there is no gradebook {str(path)!r} of under 20 MB")
        self._name, self._bytes = path.name, path.read_bytes()
        if self._bytes.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            raise ValueError(
                f"{path.name} is no gradebook's CSV. If it is a spreadsheet, save it as CSV"
            )
        # Text in any other code page also comes back from the last two unchanged.
        read = UnicodeDammit(self._bytes, user_encodings=["utf-8", "cp1252", "latin-1"])
        self._text, self._encoding = read.unicode_markup or "", read.original_encoding or "utf-8"
        if "\0" in self._text or not self._text.strip():
            raise ValueError(f"{path.name} is empty, or is not text: export it again as CSV")
        self._separator = max(",;\t|", key=self._width_under)
        rows = self._split(self._separator)
        width = self._width_under(self._separator)
        # A title may stand above the headings.
        top = next(
            at for at, row in enumerate(rows) if 2 * sum(map(bool, map(_value, row))) > width
        )
        self._headings, self._rows = [_value(cell) for cell in rows[top]], rows[top + 1 :]
        self._column = self._choose(column)

    def _split(self, separator: str) -> list[list[re.Match[str]]]:
        cell = rf'( *"(?:[^"]|"")*+" *|[^{separator}\r\n]*)([{separator}]|\r\n?|\n|\Z)'
        rows: list[list[re.Match[str]]] = [[]]
        for found in re.finditer(cell, self._text):
            rows[-1].append(found)
            rows += [[]] * (found[2] != separator)
        return rows

    def _width_under(self, separator: str) -> int:
        """The most columns that two rows share."""
        widths = Counter(len(row) for row in self._split(separator) if any(map(_value, row)))
        return max((width for width in widths if widths[width] > 1), default=max(widths, default=1))

    def _choose(self, wanted: str | None) -> int:
        headings = dict(enumerate(self._headings))
        fitting = {at: heading for at, heading in headings.items() if _kind_of(heading)}
        choices = [fitting]
        if wanted is not None:
            word = rf"(?i)(?<!\w){re.escape(wanted.strip())}(?!\w)"
            choices = [
                {at: heading for at, heading in among.items() if matches(word, heading)}
                for matches in (re.fullmatch, re.search)
                for among in (fitting, headings)
            ]
        if len(found := next(filter(None, choices), {})) == 1:
            return next(iter(found))
        names = listed((quote(each, 80) for each in (found or fitting or headings).values()), "or")
        lack = (
            f"has no column {quote(wanted)}"
            if wanted
            else "has no column that is plainly for marks"
        )
        cause = "has several columns that fit" if found else lack
        raise ValueError(f"{self._name} {cause}. With --column, name {names}")

    def _values(self, *columns: int) -> list[str]:
        return [" ".join(_value(row[at]) for at in columns if at < len(row)) for row in self._rows]

    def rows_of(self, students: list[Student]) -> dict[str, int]:
        """By label. Ids are matched if the gradebook has them, and names only if it has not."""
        others = [
            at for at, h in enumerate(self._headings) if at != self._column and not _kind_of(h)
        ]
        singles = [self._values(at) for at in others]
        pairs = [self._values(*pair) for pair in zip(others, others[1:], strict=False)]
        ids = {student.label: _as_id(student.id) for student in students if student.id}
        # A column of ids repeats none, which tells it from a column of marks.
        unique = [c for c in singles if max(Counter(filter(None, c)).values(), default=0) == 1]
        found = _best_match(ids, unique, _as_id)
        left = [student for student in students if not (found and student.id)]
        names = {student.label: _as_name(student.name or student.id) for student in left}
        squeezed = {label: "".join(re.findall(r"\w", _plain(label))) for label in names}
        by_name = max(
            _best_match(names, singles + pairs, _as_name),
            _best_match(
                squeezed, singles + pairs, lambda text: "".join(re.findall(r"\w", _plain(text)))
            ),
            _best_match({s.label: _as_id(s.name) for s in left}, unique, _as_id),
            key=len,
        )
        if not (
            found := found | {k: row for k, row in by_name.items() if row not in found.values()}
        ):
            raise ValueError(
                f"no student of the download, such as {students[0].label}, is in {self._name}."
                " Is it the gradebook of this class and this assignment?"
            )
        return found

    def filled(self, marked: list[Marked], out_of: float) -> tuple[bytes, list[str]]:
        """The new file, and what the teacher should know about it."""
        places = self.rows_of([row.student for row in marked])
        totals = {places[r.student.label]: r.total for r in marked if r.student.label in places}
        numbers = (_value(cell) for row in self._rows for cell in row)
        point = "," if any(re.fullmatch(r"\d+,\d\d?", number) for number in numbers) else "."
        students = {places[r.student.label]: r for r in marked if r.student.label in places}
        pieces, done, replaced, kept = [], 0, list[str](), list[str]()
        for at in sorted(totals):
            row, mark = self._rows[at], str(totals[at]).replace(".", point)
            cell, lacking = (
                row[min(self._column, len(row) - 1)],
                max(0, self._column + 1 - len(row)),
            )
            start, end = (cell.end(1), cell.end(1)) if lacking else cell.span(1)
            if (was := "" if lacking else _value(cell)) not in ("", "-"):
                told = f"{students[at].student.label} ({was})"
                # The teacher may have marked a PDF by hand, or excused them.
                if not students[at].counted:
                    kept.append(told)
                    continue
                replaced += [told] * (was != mark)
            mark = f'"{mark}"' if self._separator in mark or cell[1].startswith('"') else mark
            pieces += [self._text[done:start], self._separator * lacking, mark]
            done = end
        text = "".join([*pieces, self._text[done:]])
        byte_order_mark = self._bytes.removesuffix(self._text.encode(self._encoding))
        heading = quote(self._headings[self._column], 80)
        notes = [f"Filled in {heading} for {counted(len(totals) - len(kept), 'student')}."]
        notes += [f"These had another mark there: {listed(replaced)}."] * bool(replaced)
        notes += [f"Nothing could be marked, so these are kept: {listed(kept)}."] * bool(kept)
        if (most := self._most()) and most != out_of:
            notes.append(f"That column is out of {most:g}, but these marks are out of {out_of:g}.")
        if lost := [row.student.label for row in marked if row.student.label not in places]:
            notes.append(
                f"Unmatched, with no row or more than one, so enter by hand: {listed(lost)}."
            )
        if absent := self._absent(set(totals)):
            notes.append(f"Unmatched in the gradebook, and left as they were: {'; '.join(absent)}.")
        return byte_order_mark + text.encode(self._encoding), notes

    def _most(self) -> float:
        kind = _kind_of(self._headings[self._column])
        stated = [kind.groupdict().get("most") if kind else None]
        stated += [
            mark
            for first, mark in zip(self._values(0), self._values(self._column), strict=True)
            if first == "Points Possible"
        ]
        if "Maximum grade" in (headings := [heading.capitalize() for heading in self._headings]):
            stated += self._values(headings.index("Maximum grade"))[:1]
        numbers = (n.replace(",", ".") for n in stated if n and re.fullmatch(NUMBER, n))
        return float(next(numbers, 0))

    def _absent(self, filled: set[int]) -> list[str]:
        """Canvas's rows above the students have no second cell."""
        columns = [at for at in range(3) if at != self._column][:2]
        rows = zip(*map(self._values, columns), strict=True)
        return [", ".join(row) for at, row in enumerate(rows) if at not in filled and all(row)]


def _value(cell: re.Match[str]) -> str:
    text = cell[1].strip()
    return (text[1:-1].replace('""', '"') if re.fullmatch(r'(?s)".*"', text) else text).strip()


def _kind_of(heading: str) -> re.Match[str] | None:
    return next(filter(None, (re.fullmatch(kind, heading) for kind in COLUMNS.values())), None)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _as_id(text: str) -> str:
    """Less Brightspace's #, Moodle's "Participant" in any language, and an address's domain."""
    return re.sub(r"^#|^[^\d,]+ (?=\d+$)|^\w+/in(?=\d+$)|@.*", "", _plain(text))


def _as_name(text: str) -> str:
    """The same for "Ada Lovelace" and for "Lovelace, Ada"."""
    return " ".join(sorted(re.findall(r"[^\W_]+", _plain(text))))


def _best_match(
    keys: dict[str, str], columns: list[list[str]], as_key: Callable[[str], str]
) -> dict[str, int]:
    """In the column that matches the most. A key that either side has twice matches nothing."""
    counts, matches = Counter(keys.values()), [dict[str, int]()]
    for column in columns:
        rows = defaultdict(list)
        for at, text in enumerate(column):
            rows[as_key(text)].append(at)
        matches.append(
            {who: rows[k][0] for who, k in keys.items() if k and counts[k] == len(rows[k]) == 1}
        )
    return max(matches, key=len)
