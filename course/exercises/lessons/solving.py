"""Lesson 10: a table of bounds, forced moves, and a win test on bits."""

from __future__ import annotations

from typing import Any

from course.exercises.comparing import boards, compare
from course.exercises.evidence import written
from course.exercises.exercise import Bug, Exercise, Mistake
from course.exercises.trial import Trial
from tictactoe.errors import is_number
from tictactoe.game import Board, Rules, winning_squares
from tictactoe.game.board import OTHER
from tictactoe.judging import solve
from tictactoe.search import count_nodes, shortcuts

CACHED_BOUND = Bug(
    "a bound cached as exact",
    "The result is a lower bound only if it beat the `alpha` that you were given, and an upper"
    " bound only if it stayed below `beta`.",
)
MISREAD = Bug(
    "a bound is trusted too far",
    "An entry ends the search only if `lower >= beta`, or `upper <= alpha`, or the two are equal.",
)
NOT_STORED = Bug("nothing is stored", "Before you return, set `table[state] = (lower, upper)`.")
NOT_READ = Bug(
    "the table saves too little",
    "Look the state up before the loop, and pass `table` on. When you store, compare `best` with"
    " the `alpha` that you were given, not with one that you have raised.",
)
WINDOWS = [(0, 1), (-1, 0), (-1, 1)]


def _check_entries(trial: Trial, table: dict[Any, Any]) -> None:
    for board, entry in table.items():
        if not (isinstance(board, Board) and isinstance(entry, tuple | list) and len(entry) == 2):
            raise trial.mistake(f"stored {written(entry)}, not a state's (lower, upper)")
        if not entry[0] <= solve(board) <= entry[1]:
            what = f"stored {written(entry)} for {board}, whose value is {solve(board)}"
            raise trial.mistake(what, CACHED_BOUND)


def _examine_table(trial: Trial) -> str:
    for board in boards(6, unlike=True)[::2]:
        value = solve(board)
        for alpha, beta in WINDOWS:
            # A true entry that is only half of the answer must not mislead.
            for known in ({}, {board: (min(value, 0), 1)}, {board: (-1, max(value, 0))}):
                got = trial(board, table := dict(known), alpha, beta)
                low, high = sorted((value, min(max(value, alpha), beta)))
                if not (is_number(got) and low <= got <= high):
                    what = f"returned {written(got)}, but the value is {value}"
                    what += f" (the table began with {known[board]} for it)" if known else ""
                    raise trial.mistake(what, MISREAD if known else None)
                _check_entries(trial, table)
    start, table = Board().play(1), {}
    nodes = count_nodes(lambda state: trial(state, table), start)
    if not table:
        raise Mistake("After a whole search, the table is still empty.", NOT_STORED)
    enough = count_nodes(lambda state: shortcuts.table_search(state, {}), start)
    if nodes > 1.5 * enough:
        raise Mistake(
            f"On `{start!r}` it visits {nodes:,} nodes, and {enough} are enough.", NOT_READ
        )
    return "Every bound that it stores is true, and the table saves it work."


TABLE = Exercise(
    "table_search",
    _examine_table,
    (shortcuts.table_search,),
    (
        "After the test for a finished game, `lower, upper = table.get(state, (-1, 1))`. Return"
        " `lower` if it is `>= beta` or equals `upper`. Return `upper` if it is `<= alpha`.",
        "Search as in lesson 03, but leave `alpha` unchanged: pass `-max(alpha, best)` down.",
        "After the loop: if `best > alpha`, it is the new `lower`. If `best < beta`, it is the new"
        " `upper`. Both may hold.",
    ),
    (CACHED_BOUND, MISREAD, NOT_STORED, NOT_READ),
)

BLOCKS_FIRST = Bug("blocking before winning", "A win ends the game, so look for one first.")
KEEPS_LOSERS = Bug(
    "hopeless moves are kept",
    "If you can win, return only that. If you must block, return only the block.",
)
DROPS_MOVES = Bug("a quiet position loses moves", "With no threats, every legal move might matter.")


def _examine_forced(trial: Trial) -> str:
    for board in (board for board in boards(unlike=True) if board.moves):
        got = trial(board)
        if not isinstance(got, list | tuple) or not got:
            raise trial.mistake(f"returned {written(got)}, not a list of squares")
        wins, blocks = (
            winning_squares(board, mark) for mark in (board.to_move, OTHER[board.to_move])
        )
        if not (wins or blocks) and sorted(got) != list(board.moves):
            raise trial.mistake(f"returned {written(got)}, though nothing is forced", DROPS_MOVES)
        if (wins or blocks) and not set(got) <= set(wins or blocks):
            bug = (
                BLOCKS_FIRST
                if wins and set(got) <= set(blocks) and len(got) < len(board.moves)
                else KEEPS_LOSERS
            )
            raise trial.mistake(f"returned {written(got)}, but only {wins or blocks} matters", bug)
    return "It keeps only a win or a block when there is one, and every move when there is none."


FORCED = Exercise(
    "forced_moves",
    _examine_forced,
    (shortcuts.forced_moves,),
    (
        "This is the top of your rule player from lesson 01, but it returns lists.",
        "If there are wins, return one of them in a list. Likewise the blocks. Otherwise return"
        " `centre_first(board)`.",
    ),
    (BLOCKS_FIRST, KEEPS_LOSERS, DROPS_MOVES),
)

LINE_BUGS = (
    Bug(
        "touching a line counts as filling it",
        "`marks & line` is non-zero if any square is shared. It must equal the whole line.",
        (lambda marks, lines: any(marks & line for line in lines),),
    ),
    Bug(
        "other marks spoil the test",
        "A winner has marks off the line too. Keep only those on it, with `&`, before you compare.",
        (
            lambda marks, lines: marks in lines,
            lambda m, lines: any(m & line == m for line in lines),
        ),
    ),
    Bug(
        "giving up after the first line",
        "Return False only after the loop.",
        (lambda marks, lines: marks & lines[0] == lines[0],),
    ),
)


def _examine_bits(trial: Trial) -> str:
    lines = [shortcuts.to_bits(line) for line in Rules.in_a_row().lines]
    cases = [(marks, lines) for marks in range(2, 1024, 2)]
    compare(trial, cases, shortcuts.has_line, LINE_BUGS)
    return f"It is right for all {len(cases)} ways to put marks on the board."


HAS_LINE = Exercise(
    "has_line",
    _examine_bits,
    (shortcuts.has_line,),
    ("`marks & line` keeps the squares that are in both. When is that the whole line?",),
    LINE_BUGS,
)
