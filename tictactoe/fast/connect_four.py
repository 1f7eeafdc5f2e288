"""A solver for Connect Four alone: alpha-beta that asks yes-or-no questions, on bitboards.

A column takes seven bits, from the floor up. The top one stays empty, so that no line can wrap
round. Shifting by 1 then moves every mark up, by 7 to the right, and by 6 or 8 along a diagonal.

The layout is John Tromp's, from Fhourstones. Searching only moves that do not lose at once is from
Pascal Pons, "Solving Connect 4" (2017). The follow-up rule is from Victor Allis, "A Knowledge-based
Approach of Connect-Four" (1988), who calls its parts claimeven and baseinverse. Lesson 10.
"""

from collections.abc import Callable
from functools import cache, partial
from itertools import compress
from threading import Thread

import numpy as np

from tictactoe.checks import whole_number
from tictactoe.fast.compiling import (
    Array,
    announcing,
    bare_helper,
    bare_kernel,
    bit_count,
    prefetch,
    trailing_zeros,
)
from tictactoe.game.board import Board, require_connect_four
from tictactoe.runtime.progress_bar import progress_line

FLOOR = sum(1 << 7 * column for column in range(7))
SQUARES, ODD_ROWS, EVEN_ROWS = FLOOR * 0b111111, FLOOR * 0b010101, FLOOR * 0b101010
# The bit of each of a Board's squares.
BITS = [0] + [1 << 7 * column + 5 - row for row in range(6) for column in range(7)]
NO, YES, UNFINISHED = 0, 1, -1
# The search's counters. After them come its lists of moves, 16 places for each ply.
NODES, LIMIT, IDEAS, LISTS = range(4)
TABLE, ORDERING, FOLLOW_UP = 1, 2, 4
# Later on, mirrored positions are too rare to repay looking for them.
MIRRORED_MARKS = 12
# Between batches it is back in Python, where Ctrl-C gets through. The table keeps its place.
NODES_A_BATCH = 200_000
# With no table it cannot pause. Unless it is allowed more, it gives up after a few seconds.
NODES_WITH_NO_TABLE = 50_000_000


@bare_helper
def threats(marks: int) -> int:
    """The squares that would make four, whether or not they are empty."""
    found = marks << 1 & marks << 2 & marks << 3
    for step in (6, 7, 8):
        before, after = marks << step, marks >> step
        found |= before & before << step & (before << 2 * step | after)
        found |= after & after >> step & (after >> 2 * step | before)
    return found


@bare_helper
def fours(marks: int) -> int:
    """The first square of every line of four among these."""
    found = 0
    for step in (1, 6, 7, 8):
        pairs = marks & marks >> step
        found |= pairs & pairs >> 2 * step
    return found


@bare_helper
def follow_up(mine: int, taken: int, danger: int) -> int:
    """The most that the mover can get, if the opponent always answers in the same column.

    `danger` is the opponent's threats. The mover is left the odd rows, and the squares that can be
    played now, and must in the end play under a threat on an even row.
    """
    playable, empty = taken + FLOOR & SQUARES, SQUARES ^ taken
    rows, stops = ODD_ROWS, danger & EVEN_ROWS & ~playable
    if bit_count(taken) % 2:
        # The first player can follow only once a threat on an odd row has put one square out of
        # play. In that column, the rows are the other way round.
        odd = danger & ODD_ROWS & ~playable
        if not odd:
            return 1
        column = 0b111111 << trailing_zeros(odd) // 7 * 7
        rows, stops = rows ^ column, stops & ~column | odd & -odd
    stops_or_top = stops | FLOOR << 6
    share = (rows & empty | playable) & stops_or_top - FLOOR & ~stops_or_top
    if fours(mine | share):
        return 1
    return -1 if stops or fours(mine ^ taken | empty & ~share) else 0


@bare_helper
def _promise(move: int, mine: int, taken: int, made: int) -> int:
    """How good a move looks, by the threats that it has `made` and the open lines through it."""
    own_rows = EVEN_ROWS if bit_count(taken) % 2 else ODD_ROWS
    score = 14 * bit_count(made) + 10 * bit_count(made & own_rows)
    for marks in (mine, mine ^ taken):
        free = SQUARES & ~taken | marks
        for step in (6, 7, 8):
            starts = move | move >> step | move >> 2 * step | move >> 3 * step
            pairs, near = free & free >> step, marks | marks >> step
            lines = starts & pairs & pairs >> 2 * step
            score += 2 * bit_count(lines) + 3 * bit_count(lines & (near | near >> 2 * step))
    return int(score + 3 - abs(trailing_zeros(move) // 7 - 3))


@bare_helper
def _key(mine: int, taken: int) -> int:
    """In each column, the mover's marks under a 1 that shows its height."""
    key, mirrored = mine + taken + FLOOR, 0
    if bit_count(taken) >= MIRRORED_MARKS:
        return key
    for column in range(7):
        mirrored = mirrored << 7 | key >> 7 * column & 0b1111111
    return min(key, mirrored)


@bare_helper
def _slot(table: Array, key: int) -> int:
    return (key * 0x1E3779B97F4A7C15 >> 32 ^ key >> 25) & len(table) - 2


@bare_helper
def _bounds(table: Array, key: int) -> tuple[int, int]:
    """An entry is a key, six bits for the work behind it, and two for each bound."""
    slot = _slot(table, key)
    for entry in (table[slot], table[slot + 1]):
        if entry >> 10 == key:
            return (entry & 3) - 1, (entry >> 2 & 3) - 1
    return -1, 1


@bare_helper
def _store(table: Array, key: int, lower: int, upper: int, nodes: int) -> None:
    """Of a pair of slots, the first keeps what cost most, and the second what came last."""
    work = 0
    while nodes >> work:
        work += 1
    slot, entry = _slot(table, key), key << 10 | work << 4 | upper + 1 << 2 | lower + 1
    if table[slot] >> 10 == key:
        table[slot] = entry
    elif table[slot] >> 4 & 63 <= work:
        table[slot], table[slot + 1] = entry, table[slot]
    else:
        table[slot + 1] = entry


@bare_kernel
def _reaches(mine: int, taken: int, danger: int, goal: int, table: Array, notes: Array) -> int:
    """Can the mover, who has no win at once, get `goal`? That is 1 for a win, or 0 for a draw."""
    if notes[NODES] >= notes[LIMIT]:
        return UNFINISHED
    notes[NODES] += 1
    began, ideas, ply, theirs = notes[NODES], notes[IDEAS], bit_count(taken), mine ^ taken
    playable = taken + FLOOR & SQUARES
    forced = playable & danger
    moves = (forced or playable) & ~(danger >> 1)
    if not moves or bit_count(forced) > 1:
        return NO
    if ply >= 40:
        return YES if goal == 0 else NO
    if ideas & FOLLOW_UP and follow_up(mine, taken, danger) < goal:
        return NO
    has_table = ideas & TABLE and bit_count(moves) > 1
    key = _key(mine, taken)
    lower, upper = _bounds(table, key) if has_table else (-1, 1)
    if not lower < goal <= upper:
        return YES if lower >= goal else NO

    # List the moves, the best first. Each one's threats are kept, for they are the reply's danger.
    first = end = LISTS + 16 * ply
    while moves:
        move, moves = moves & -moves, moves & moves - 1
        prefetch(table, _slot(table, _key(theirs, taken | move)))
        made, bit = threats(mine | move) & SQUARES & ~(taken | move), trailing_zeros(move)
        ready = made & (taken | move) + FLOOR
        if bit_count(ready) > 1 or ready & made >> 1:
            return YES
        if ideas & FOLLOW_UP and -follow_up(theirs, taken | move, made) >= goal:
            return YES
        rank = -abs(bit // 7 - 3)
        if ideas & ORDERING:
            rank = _promise(move, mine, taken, made & ~(danger << 1))
        at, end, notes[first + 8 + bit // 7] = end, end + 1, made
        while at > first and notes[at - 1] >> 6 < rank:
            notes[at], at = notes[at - 1], at - 1
        notes[at] = rank << 6 | bit

    # A reply that the table already knows to fail saves all the searching.
    reply = YES
    for at in range(first, end if has_table else first):
        if -_bounds(table, _key(theirs, taken | 1 << (notes[at] & 63)))[1] >= goal:
            reply = NO
    for at in range(first, end):
        if reply == YES:
            bit = notes[at] & 63
            made = notes[first + 8 + bit // 7]
            reply = _reaches(theirs, taken | 1 << bit, made, 1 - goal, table, notes)
    if reply == UNFINISHED:
        return UNFINISHED
    if has_table:
        lower, upper = (goal, upper) if reply == NO else (lower, goal - 1)
        _store(table, key, lower, upper, notes[NODES] - began)
    return YES if reply == NO else NO


@cache
def _ready() -> None:
    with announcing("the Connect Four solver"):
        _reaches(0, 0, 0, 1, np.zeros(2, np.int64), np.zeros(LISTS, np.int64))


def _watched(search: Callable[[], int], notes: Array, progress: Callable[[int], None]) -> int:
    """A long batch runs in a thread, so that this one is free to report, and to hear Ctrl-C."""
    answers: list[int] = []
    worker = Thread(target=lambda: answers.append(search()), daemon=True)
    try:
        worker.start()
        while worker.is_alive():
            progress(int(notes[NODES]))
            worker.join(0.05)
    finally:
        notes[LIMIT] = 0
    return answers[0]


class Prover:
    """A search of Connect Four, which counts its `nodes`. Each idea can be switched off.

    Its table has 2 ** `bits` entries of 8 bytes, and serves every question that it is asked.
    """

    def __init__(
        self, table: bool = True, ordering: bool = True, follow_up: bool = True, bits: int = 24
    ) -> None:
        _ready()
        self.nodes = 0
        self._ideas = sum(compress((TABLE, ORDERING, FOLLOW_UP), (table, ordering, follow_up)))
        self._table = np.zeros(2 ** whole_number("bits", bits, 16, 30), np.int64)

    def forget(self) -> None:
        self._table.fill(0)

    def reaches(self, board: Board, goal: int, nodes: int = NODES_A_BATCH) -> bool | None:
        """Can the mover get `goal`, 1 or 0? None if it needs more nodes: ask again to go on."""
        return self._ask(board, goal, nodes, progress_line("Nodes searched"), self.nodes)

    def _ask(
        self, board: Board, goal: int, nodes: int, progress: Callable[[int], None], began: int
    ) -> bool | None:
        if require_connect_four(board).outcome is not None:
            return (board.outcome or 0) >= goal
        mine, theirs = (
            sum(bit for square, bit in enumerate(BITS) if marks >> square & 1)
            for marks in board.bitboards
        )
        taken, find = mine | theirs, threats.py_func
        if find(mine) & taken + FLOOR & SQUARES:
            return True
        notes = np.zeros(LISTS + 16 * 42, np.int64)
        spent = self.nodes - began
        notes[NODES], notes[LIMIT], notes[IDEAS] = spent, spent + nodes, self._ideas
        danger = find(theirs) & SQUARES & ~taken
        search = partial(_reaches, mine, taken, danger, goal, self._table, notes)
        answer = _watched(search, notes, progress) if nodes > NODES_A_BATCH else search()
        self.nodes = began + int(notes[NODES])
        return None if answer == UNFINISHED else bool(answer)

    def value(
        self, board: Board, nodes: int | None = None, progress: Callable[[int], None] | None = None
    ) -> int | None:
        """For the mover. None if `nodes` do not settle it. `progress` is told of those spent."""
        began, goal, batch = self.nodes, 1, NODES_A_BATCH
        if not self._ideas & TABLE:
            nodes = batch = nodes or NODES_WITH_NO_TABLE
        progress = progress or progress_line("Nodes searched")
        while goal >= 0:
            left = batch if nodes is None else began + nodes - self.nodes
            if left <= 0:
                return None
            answer = self._ask(board, goal, min(left, batch), progress, began)
            progress(self.nodes - began)
            if answer:
                break
            goal -= answer is not None
        return goal

    def move_reaching(self, board: Board, goal: int, nodes: int | None = None) -> int | None:
        """A move that gets `goal`, if one does. They take turns, so the easiest proof ends it."""
        began, batch, progress = self.nodes, 100, progress_line("Nodes searched")
        unsettled = sorted(board.moves, key=lambda move: abs((move - 1) % 7 - 3))
        while unsettled and (nodes is None or self.nodes - began < nodes):
            for move in list(unsettled):
                if (reply := self.reaches(board.play(move), 1 - goal, batch)) is False:
                    return move
                if reply:
                    unsettled.remove(move)
            progress(self.nodes - began)
            # With no table each turn starts again, so only a longer one gets further.
            batch = min(2 * batch, NODES_A_BATCH) if self._ideas & TABLE else 2 * batch
        return None


@cache
def shared_prover() -> Prover:
    """What it has proved stays true, so one table of 134 MB serves the whole program."""
    return Prover()
