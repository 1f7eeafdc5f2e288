"""The proof search of solving/solver.py on 64-bit boards, with a fixed table and symmetry.

It keeps its own stack, so that it can return to Python now and then and be interrupted.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from tictactoe.fast.compiling import (
    Array,
    Bits,
    announcing,
    bit_count,
    helper,
    kernel,
    trailing_zeros,
)
from tictactoe.game.board import Board

# 17 bytes each, so 143 MB.
TABLE_BITS = 23
NODES_A_BATCH = 200_000
# Later on, mirrored positions are too rare to repay looking for them.
SYMMETRIC_MARKS = 10
NO, YES, OPEN = 0, 1, -1
ZERO, ONE = np.uint64(0), np.uint64(1)
MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)

FRAME = np.dtype(
    [
        ("attacker", np.uint64),
        ("defender", np.uint64),
        ("key_a", np.uint64),
        ("key_d", np.uint64),
        ("slot", np.int64),
        ("count", np.int64),
        ("next", np.int64),
    ]
)


@helper
def _turned(marks: Bits, image: Array) -> Bits:
    result = ZERO
    while marks:
        result |= image[trailing_zeros(marks)]
        marks &= marks - ONE
    return result


@helper
def _open(
    attacker: Bits, defender: Bits, attacking: bool, game: Any, weights: Array, moves: Array
) -> tuple[int, int]:
    """Settle a position at a glance, or list its moves, the best first: (verdict, count)."""
    lines, everywhere, fall, halves = game
    playable = empty = everywhere & ~(attacker | defender)
    if fall:
        playable &= ~(empty >> fall)
    attacks = counters = alive = ZERO
    potential = 0.0
    for line in lines:
        gap = line & empty
        is_single = gap & (gap - ONE) == ZERO
        if line & defender == ZERO:
            potential += halves[bit_count(gap)]
            attacks |= gap if is_single else ZERO
            alive |= gap
        if line & attacker == ZERO:
            counters |= gap if is_single else ZERO
            alive |= gap
    own, other = (attacks, counters) if attacking else (counters, attacks)
    if own & playable:
        return (YES if attacking else NO), 0
    # Erdős and Selfridge: below this potential the defender can block every line.
    if potential == 0 or (fall == ZERO and potential < (0.5 if attacking else 1.0)):
        return NO, 0
    forced = other & playable
    if forced:
        if forced & (forced - ONE):
            return (NO if attacking else YES), 0
        moves[0] = trailing_zeros(forced)
        return OPEN, 1

    weights[:] = 0
    for line in lines:
        # The defender's own lines matter less, but they make threats that gain time.
        share = 1.0 if line & defender == ZERO else 0.0
        share += 0.5 if line & attacker == ZERO else 0.0
        if share:
            share *= halves[bit_count(line & empty)]
            gap = line & playable
            while gap:
                weights[trailing_zeros(gap)] += share
                gap &= gap - ONE
    # Without gravity, a square on no open line is never better than one that is on some.
    candidates, count = playable if fall else alive, 0
    while candidates:
        cell, at = trailing_zeros(candidates), count
        while at and weights[moves[at - 1]] < weights[cell]:
            moves[at] = moves[at - 1]
            at -= 1
        moves[at] = cell
        candidates, count = candidates & (candidates - ONE), count + 1
    return OPEN, count


@kernel
def _prove(
    stack: Array,
    moves: Array,
    depth: int,
    attacks_first: bool,
    nodes: int,
    game: Any,
    images: Array,
    keys: Array,
    verdicts: Array,
) -> tuple[int, int, int]:
    """Go on from the unopened frame at `depth`. Returns (verdict, depth, nodes left)."""
    weights = np.empty(64)
    while nodes:
        nodes -= 1
        frame, attacking = stack[depth], attacks_first == (depth % 2 == 0)
        a, d = frame.attacker, frame.defender
        if bit_count(a | d) <= SYMMETRIC_MARKS:
            for image in images:
                turned = _turned(frame.attacker, image), _turned(frame.defender, image)
                if turned[0] < a or (turned[0] == a and turned[1] < d):
                    a, d = turned
        slot = np.int64(
            ((a * MIXERS[0]) ^ (d * MIXERS[1])) * MIXERS[0] >> np.uint64(64 - TABLE_BITS)
        )
        if verdicts[slot] and keys[slot, 0] == a and keys[slot, 1] == d:
            verdict = verdicts[slot] - 1
        else:
            verdict, count = _open(
                frame.attacker, frame.defender, attacking, game, weights, moves[depth]
            )
            frame.key_a, frame.key_d, frame.slot, frame.count, frame.next = a, d, slot, count, 0

        # One good move settles a position for the player to move, and so does the last bad one.
        while verdict != OPEN:
            if depth == 0:
                return verdict, 0, nodes
            depth, attacking = depth - 1, not attacking
            frame = stack[depth]
            if (verdict == YES) != attacking and frame.next < frame.count:
                break
            keys[frame.slot, 0], keys[frame.slot, 1] = frame.key_a, frame.key_d
            verdicts[frame.slot] = verdict + 1

        bit = ONE << np.uint64(moves[depth, frame.next])
        frame.next += 1
        depth += 1
        stack[depth].attacker = frame.attacker | (bit if attacking else ZERO)
        stack[depth].defender = frame.defender | (ZERO if attacking else bit)
    return OPEN, depth, 0


def _value(board: Board, budget: int, progress: Callable[[int, int], None] | None) -> int | None:
    rules, spent = board.rules, 0
    game = (
        np.array([mask >> 1 for mask in rules.line_masks], np.uint64),
        np.uint64(2**rules.size - 1),
        np.uint64(rules.columns if rules.gravity else 0),
        0.5 ** np.arange(65.0),
    )
    turns = [[1 << image[square] - 1 for square in rules.squares] for image in rules.symmetries]
    images = np.array(turns, np.uint64)
    mine, theirs = (marks >> 1 for marks in board.bitboards)
    for attacker, defender, attacks_first in ((mine, theirs, True), (theirs, mine, False)):
        stack, moves = np.zeros(66, FRAME), np.zeros((66, 64), np.int64)
        stack[0]["attacker"], stack[0]["defender"] = attacker, defender
        table = np.zeros((2**TABLE_BITS, 2), np.uint64), np.zeros(2**TABLE_BITS, np.int8)
        verdict, depth = OPEN, 0
        while verdict == OPEN:
            if (batch := min(NODES_A_BATCH, budget - spent)) <= 0:
                return None
            verdict, depth, left = _prove(
                stack, moves, depth, attacks_first, batch, game, images, *table
            )
            spent += batch - left
            if progress:
                progress(spent, budget)
        if verdict == YES:
            return 1 if attacks_first else -1
    return 0


@cache
def _ready() -> None:
    with announcing("the fast solver"):
        _value(Board(), 1, None)


def value_of(
    board: Board, budget: int, progress: Callable[[int, int], None] | None = None
) -> int | None:
    """For an unfinished board of up to 64 squares. None if `budget` nodes do not settle it."""
    _ready()
    return _value(board, budget, progress)
