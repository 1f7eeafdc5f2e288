"""MCTS in flat arrays. A node's children lie side by side, and a rollout allocates nothing."""

from functools import cache, lru_cache
from time import monotonic

import numpy as np

from tictactoe.fast.compiling import Array, Bits, announcing, helper, kernel
from tictactoe.game.board import Board
from tictactoe.game.rules import Rules

# 32 bytes each, so 256 MB. A full tree stops growing, and rollouts start from its leaves.
MOST_NODES = 8_000_000
NODE = np.dtype(
    [
        ("total", np.float64),
        ("visits", np.int32),
        ("first", np.int32),
        # The mean, and 1/√visits: stored so that selection only multiplies and adds.
        ("mean", np.float32),
        ("spread", np.float32),
        ("move", np.int16),
        ("children", np.int16),
        ("tried", np.int16),
    ],
    align=True,
)
# Between batches Python looks at the clock, and can be interrupted.
SQUARES_A_BATCH = 1_000_000
SQUARES_A_TIMED_BATCH = 10_000


@helper
def _below(state: Bits, limit: int) -> tuple[Bits, int]:
    """xorshift64: the next state, and a number below `limit`."""
    state ^= state << np.uint64(13)
    state ^= state >> np.uint64(7)
    state ^= state << np.uint64(17)
    return state, int(np.int64(((state >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32)))


@kernel
def _iterate(
    nodes: Array,
    used: int,
    iterations: int,
    c: float,
    dice: Array,
    root_free: Array,
    root_missing: Array,
    starts: Array,
    through: Array,
    above: Array,
) -> int:
    """`free` lists the legal cells. `missing` is what each side lacks on each line."""
    free, missing = np.empty(len(above), np.int16), root_missing.copy()
    path, lines, rng = np.empty(len(above) + 1, np.int32), len(root_missing) // 2, dice[0]
    for _ in range(iterations):
        count = len(root_free)
        for i in range(count):
            free[i] = root_free[i]
        for i in range(len(missing)):
            missing[i] = root_missing[i]
        node, depth, side, won, in_tree = 0, 0, 0, False, True
        path[0] = 0
        while count and not won:
            if in_tree and nodes[node].children == 0:
                if used + count > len(nodes):
                    in_tree = False
                else:
                    nodes[node].first, nodes[node].children = used, count
                    for i in range(count):
                        rng, other = _below(rng, i + 1)
                        fresh = nodes[used + i]
                        fresh.total, fresh.visits, fresh.children, fresh.tried = 0, 0, 0, 0
                        fresh.move = nodes[used + other].move
                        nodes[used + other].move = free[i]
                    used += count
            if in_tree:
                parent = nodes[node]
                if parent.tried < parent.children:
                    node, in_tree = parent.first + parent.tried, False
                    parent.tried += 1
                else:
                    shared, best = np.float32(c * np.sqrt(np.log(parent.visits))), np.float32(-1)
                    for child in range(parent.first, parent.first + parent.children):
                        score = nodes[child].mean + shared * nodes[child].spread
                        if score > best:
                            best, node = score, child
                depth += 1
                path[depth], at = node, 0
                while free[at] != nodes[node].move:
                    at += 1
            else:
                rng, at = _below(rng, count)

            cell = free[at]
            if above[cell] >= 0:
                free[at] = above[cell]
            else:
                count -= 1
                free[at] = free[count]
            offset = np.uint32(side * lines)
            for i in range(starts[cell], starts[cell + 1]):
                line = np.uint32(offset + through[np.uint32(i)])
                missing[line] -= 1
                won |= missing[line] == 0
            side ^= 1

        # For whoever moved into the root. If the root's mover is to move again, that player won.
        result = (1.0 if side == 0 else 0.0) if won else 0.5
        for i in range(depth + 1):
            here = nodes[path[i]]
            here.visits += 1
            here.total += result
            inverse = np.float32(1) / np.float32(here.visits)
            here.mean, here.spread = here.total * inverse, np.sqrt(inverse)
            result = 1 - result
    dice[0] = rng
    return used


@lru_cache(maxsize=8)
def _tables(rules: Rules) -> tuple[Array, Array, Array]:
    """Which lines pass through each cell, and which cell each one makes playable."""
    through: list[list[int]] = [[] for _ in rules.squares]
    for index, line in enumerate(rules.lines):
        for square in line:
            through[square - 1].append(index)
    starts = np.cumsum([0, *map(len, through)]).astype(np.int32)
    above = [cell - rules.columns if rules.gravity else -1 for cell in range(rules.size)]
    return starts, np.array(sum(through, []), np.int32), np.array(above, np.int16)


def _tallies(
    board: Board, iterations: int, seconds: float | None, c: float, seed: int
) -> dict[int, tuple[int, float]]:
    deadline, rules = monotonic() + (seconds or 0), board.rules
    if seconds is not None:
        iterations = 2**31 - 1
    nodes = np.empty(min(MOST_NODES, 1 + iterations * len(board.moves)), NODE)
    nodes[0], used = 0, 1
    free = np.array(board.moves, np.int16) - 1
    lacking = [(mask & ~side).bit_count() for side in board.bitboards for mask in rules.line_masks]
    missing, dice = np.array(lacking, np.int16), np.array([seed << 1 | 1], np.uint64)
    batch = (SQUARES_A_BATCH if seconds is None else SQUARES_A_TIMED_BATCH) // rules.size
    for done in range(0, iterations, batch):
        count = min(batch, iterations - done)
        used = _iterate(nodes, used, count, float(c), dice, free, missing, *_tables(rules))
        if seconds is not None and monotonic() > deadline:
            break
    children = nodes[1 : 1 + len(board.moves)][["move", "visits", "total"]].tolist()
    return {cell + 1: (visits, total) for cell, visits, total in children}


@cache
def ready() -> None:
    with announcing("the fast MCTS"):
        _tallies(Board(), 1, None, 1, 1)


def search(
    board: Board, iterations: int, seconds: float | None, c: float, seed: int
) -> dict[int, tuple[int, float]]:
    """Each move's visits and total score. With `seconds`, the clock replaces `iterations`."""
    ready()
    return _tallies(board, iterations, seconds, c, seed)
