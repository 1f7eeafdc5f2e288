"""Which rows of a gradebook are whose. Where the evidence is divided, a student gets none."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

from course.classroom.submissions.students import REPOSITORIES, Student

# Headings. One in another language is not needed, but it settles a close case.
SYSTEMS_ID = r"(?i)id|identifier|username"
SOME_ID = r"(?i)\bid\b|identif|user|login|mail"
GROUP = r"(?i:gr(o?u|oe)p\w{0,3})"
SHARED = r"(?i)section|status|marker|department|institution|city.*|country|availability"

# The rows of each student, by label.
Places = dict[str, set[int]]


@dataclass(frozen=True)
class Column:
    heading: str
    cells: list[str]


@dataclass(frozen=True)
class Ids:
    """A column, read as the students' ids."""

    rows: dict[str, int]
    # The rows that have any id.
    given: set[int]
    # 2 if it is headed as the system's own id, 1 if as some id, and otherwise 0.
    standing: int


def match(students: list[Student], columns: list[Column]) -> tuple[Places, list[str]]:
    """Also returns those who were matched by id to a row with a rather different name."""
    group, members = _groups(students, columns)
    evidence = _Evidence(students, columns, group)
    ids = max(evidence.ids, key=evidence.weight, default=Ids({}, set(), 0))
    individuals = evidence.confirmed(ids) | (evidence.alike(ids) - members.keys())
    # A group's id is not a participant's, though the numbers may be the same.
    if len(members) > len(individuals):
        return {who: rows for who, rows in members.items() if rows}, []
    return evidence.places(ids)


class _Evidence:
    def __init__(
        self, students: list[Student], columns: list[Column], group: Column | None
    ) -> None:
        self._students = {student.label: student for student in students}
        others = f"{SHARED}|{GROUP}"
        self._own = [c for c in columns if c is not group and not re.fullmatch(others, c.heading)]
        self.ids = _ids({s.label: s.id for s in students if s.id}, self._own)
        self._named = _named(students, self._own)
        has_names = any(self._named.values()) or any(
            _looks_like_names(c.cells) if c in self._own else re.fullmatch(GROUP, c.heading)
            for c in columns
        )
        # Blind marking gives everyone one name, and a username is not equal by chance.
        is_blind = len(students) > 1 and len({student.name for student in students}) == 1
        self._comparable = {
            student.label
            for student in students
            if has_names and not is_blind and student.id.isdecimal()
            if student.name not in ("", student.id) and student.system != REPOSITORIES
        }

    def _shared_words(self, who: str, row: int) -> int:
        """How many of the row's words are in the student's name, accents apart."""
        name = _bare_words(self._students[who].name)
        words = set(_bare_words(" ".join(column.cells[row] for column in self._own)))
        if len(name) == 1:  # Canvas runs the words together.
            ends = (word for word in words if len(word.encode()) > 2)
            name += [word for word in ends if name[0].startswith(word) or name[0].endswith(word)]
        return len(words.intersection(name))

    def confirmed(self, ids: Ids) -> set[str]:
        return {who for who, row in ids.rows.items() if row in self._named[who]}

    def alike(self, ids: Ids) -> set[str]:
        found = {who for who, row in ids.rows.items() if self._shared_words(who, row)}
        return found | self.confirmed(ids)

    def _contradicted(self, ids: Ids) -> set[str]:
        """Those whose name stands beside another id, which is not a namesake's."""
        confirmed = self.confirmed(ids)
        taken = {ids.rows[who] for who in confirmed}
        return {
            who
            for who, rows in self._named.items()
            if who not in confirmed and self._students[who].id and ids.given & (rows - taken)
        }

    def _is_trusted(self, ids: Ids) -> bool:
        alike, against = self.alike(ids), len(self._contradicted(ids))
        unlike = len((ids.rows.keys() & self._comparable) - alike)
        possible = min(sum(bool(s.id) for s in self._students.values()), len(ids.given))
        # Canvas names group work after the group, but the id is a member's.
        is_canvas = all(self._students[who].system == "Canvas" for who in ids.rows)
        if is_canvas and ids.standing == 2 and len(ids.rows) == possible > 2 and not against:
            return True
        if len(ids.rows) < (1 if ids.standing else 2) or unlike > len(alike):
            return False
        has_most = 2 * len(ids.rows) + bool(ids.standing) > possible
        return len(self.confirmed(ids)) > against or (
            has_most and (len(alike) > against or not against)
        )

    def weight(self, ids: Ids) -> tuple[int, ...]:
        return self._is_trusted(ids), len(self.confirmed(ids)), ids.standing, len(ids.rows)

    def places(self, ids: Ids) -> tuple[Places, list[str]]:
        claims = Counter(row for rows in self._named.values() for row in rows)
        by_name = {
            who: row
            for who, rows in self._named.items()
            for row in rows
            if len(rows) == claims[row] == 1
        }
        as_ids = _ids({s.label: s.name for s in self._students.values() if not s.id}, self._own)
        by_name = max([by_name, *(each.rows for each in as_ids)], key=len)
        confirmed, against = self.confirmed(ids), self._contradicted(ids)
        if not self._is_trusted(ids):
            # In a tiny class, an id on a similar name weighs as much as the name elsewhere.
            doubted = self.alike(ids) & against if len(self.alike(ids)) >= len(against) else set()
            return {who: {row} for who, row in by_name.items() if who not in doubted}, []
        rivals = [each.rows for each in self.ids if self.weight(each) == self.weight(ids)]
        claimed = {row for who in self._named.keys() - confirmed for row in self._named[who]}
        found = {
            who: row
            for who, row in ids.rows.items()
            if who in confirmed or not (who in against or row in claimed)
            if all(rival.get(who, row) == row for rival in rivals)
        }
        doubtful = (found.keys() & self._comparable) - confirmed
        renamed = sorted(who for who in doubtful if self._shared_words(who, found[who]) < 2)
        left, taken = by_name.keys() - against - ids.rows.keys(), set(found.values())
        found |= {who: by_name[who] for who in left if by_name[who] not in taken}
        return {who: {row} for who, row in found.items()}, renamed


def _groups(students: list[Student], columns: list[Column]) -> tuple[Column | None, Places]:
    """The Group column of a Moodle worksheet, and the members of each group that it names."""
    is_worksheet = bool(columns and _numbers(columns[0].cells))
    keys = {
        student.label: _as_group(student.name)
        for student in students
        if student.system == "Moodle" or (is_worksheet and student.id and not student.system)
    }
    headed = [column for column in columns if re.fullmatch(GROUP, column.heading)]
    # The first two are the identifier and the name.
    possible = [c for c in columns[2:] if not re.fullmatch(f"{SHARED}|.*name", c.heading)]
    names = next((column for column in columns if _looks_like_names(column.cells)), None)
    counts, best = Counter(keys.values()), tuple[Column | None, Places]((None, {}))
    for column in headed or possible:
        rows, members = _index(column.cells, lambda cell: [_as_group(cell)]), {}
        for who, key in keys.items():
            if key in rows:
                is_one_group = counts[key] == len({column.cells[row] for row in rows[key]}) == 1
                members[who] = rows[key] if is_one_group else set()
        shared = sum(len(some) for some in rows.values() if len(some) > 1)
        is_names = column is names and 2 * shared < len(column.cells)
        is_likely = 2 * len(members) >= len(students) and not is_names
        if len(members) > len(best[1]) and (headed or is_likely):
            best = column, members
    return best


def _ids(ids: dict[str, str], columns: list[Column]) -> list[Ids]:
    keys, found = {who: _as_id(text) for who, text in ids.items()}, []
    counts = Counter(keys.values())
    for column in columns if ids else []:
        numbers = _numbers(column.cells)
        is_own = re.fullmatch(SYSTEMS_ID, column.heading) or (numbers and column is columns[0])
        is_some_id = len(columns) == 1 or re.search(SOME_ID, column.heading)
        standing = 2 if is_own else 1 if is_some_id else 0
        for cells in (column.cells, numbers):
            rows = _index(cells, lambda cell: [_as_id(cell)])
            once = {who: key for who, key in keys.items() if counts[key] == len(rows[key]) == 1}
            if once:
                given = {row for row, cell in enumerate(cells) if cell}
                found.append(Ids({who: min(rows[once[who]]) for who in once}, given, standing))
    return found


def _named(students: list[Student], columns: list[Column]) -> Places:
    """The rows with each one's name, in a column or in two that lie side by side."""
    spellings = {s.label: _spellings(s.name or s.id) for s in students}
    wanted, found = set().union(*spellings.values()), []
    worded = [c.cells for c in columns if re.search(r"[^\W\d]", "".join(c.cells))]
    pairs = (map(" ".join, zip(*pair, strict=True)) for pair in pairwise(worded))
    for cells in (*worded, *pairs):
        rows = _index(cells, lambda cell: _spellings(cell) & wanted)
        found.append({who: {r for k in keys for r in rows[k]} for who, keys in spellings.items()})
    sizes = [sum(map(bool, places.values())) for places in found]
    # A column that has only a few of the names has them by chance.
    best = [places for places, size in zip(found, sizes, strict=True) if 2 * size > max(sizes)]
    return {who: {row for places in best for row in places[who]} for who in spellings}


def _index(cells: Iterable[str], keys_of: Callable[[str], Iterable[str]]) -> Places:
    rows = defaultdict(set)
    for row, cell in enumerate(cells):
        for key in filter(None, keys_of(cell)):
            rows[key].add(row)
    return rows


def _looks_like_names(cells: list[str]) -> bool:
    """Most differ from each other, have no digit, and do not end in a lower-case word."""
    worded = {cell for cell in cells if cell[:1].isalpha() and not re.search(r"[\d@]", cell)}
    return 2 * sum(not cell.split()[-1].islower() for cell in worded) > sum(map(bool, cells))


def _numbers(cells: list[str]) -> list[str]:
    """If most are a number in the same words, as in Moodle's "Participant 11", the numbers."""
    frames = Counter(re.sub(r"\d+", "0", cell) for cell in cells if cell)
    for frame, count in frames.most_common(1):
        if 2 * count > frames.total() and frame.count("0") == 1 and re.search(r"[^\W\d]", frame):
            pattern = re.compile(re.escape(frame).replace("0", r"(\d+)"))
            return [found[1] if (found := pattern.fullmatch(cell)) else "" for cell in cells]
    return []


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())


def _words(text: str) -> list[str]:
    """To `re`, a combining mark is no part of a word, though in Hindi or Thai it is a vowel."""
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in _plain(text))
    return "".join(kept).split()


def _bare_words(text: str) -> list[str]:
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return [word for word in _words(re.sub(r"\d", " ", bare)) if len(word.encode()) > 1]


def _spellings(name: str) -> set[str]:
    """The words of "Ada Lovelace", "Lovelace, Ada" and "lovelaceada" give one in common."""
    words = _words(name[:200])
    turned = {"".join(words[at:] + words[:at]) for at in range(len(words))}
    return turned | {" ".join(sorted(words))}


def _as_id(text: str) -> str:
    """Less Brightspace's #, an address's domain, and the zeros that a spreadsheet drops or adds."""
    text = re.sub(r"^#|@.*|(?<=\d)[.,]0$", "", _plain(text))
    return str(int(text)) if text.isdecimal() and len(text) < 100 else text


def _as_group(name: str) -> str:
    """Less what Moodle escapes, changes or leaves out of a file's name."""
    return re.sub(r"""amp;|[\s_&<>"`|':\\/*?]""", "", unicodedata.normalize("NFC", name))
