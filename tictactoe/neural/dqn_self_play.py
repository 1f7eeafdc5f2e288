"""Playing many games side by side, and packing their steps for the replay buffer.

A step is a few bytes: the cells before, the move (two bytes), the cells after, and how it ended.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from tictactoe.game.rules import Rules
from tictactoe.learning.model_files import Unusable
from tictactoe.learning.settings import DQNSettings
from tictactoe.neural.board_arrays import Array, BoardArrays, encoded
from tictactoe.neural.dqn import Batch

GOES_ON, DRAWN, WON, PUNISHED = range(4)


def play_games(
    arrays: BoardArrays,
    settings: DQNSettings,
    numbers: range,
    epsilon: float,
    q_values: Callable[[Array], Array],
    rng: np.random.Generator,
) -> list[bytes]:
    """Every step of the games with these numbers. Both players' moves teach, whoever made them."""
    games = np.array(numbers)
    # Evenly spaced games are against the rule player, which takes each seat in turn.
    before, so_far = (np.floor((games + n) * settings.rule_share) for n in (0, 1))
    rule_seat = np.where(so_far > before, 1 + so_far % 2, 0)
    cells = np.zeros((len(games), arrays.rules.size), np.int8)
    seen, images = arrays.canonical(cells, settings.symmetry)
    rows: list[Array] = []
    previous, player = None, 1
    while len(cells):
        ranks = rng.random(cells.shape)
        if (greedy := rng.random(len(cells)) >= epsilon).any():
            ranks[greedy] = np.take_along_axis(q_values(encoded(seen[greedy])), images[greedy], 1)
        if (by_rule := rule_seat == player).any():
            noise = rng.random((by_rule.sum(), cells.shape[1]))
            ranks[by_rule] = arrays.rule_ranks(cells[by_rule], player) + noise
        moves, each = np.where(arrays.legal(cells), ranks, -np.inf).argmax(1), np.arange(len(cells))
        cells[each, moves] = player
        won = arrays.has_won(cells, player)
        ending = np.where(won, WON, np.where(cells.all(axis=1), DRAWN, GOES_ON))
        square = images[each, moves]
        after, images = arrays.canonical(cells, settings.symmetry)
        rows.append(
            np.column_stack([seen, square // 128, square % 128, after, ending]).astype(np.int8)
        )
        steps, on = rows[-1], ending == GOES_ON
        if settings.punish_loser and previous is not None:
            rows.append(previous[won])
            rows[-1][:, -1] = PUNISHED
        cells, seen, images, rule_seat = cells[on], after[on], images[on], rule_seat[on]
        previous, player = steps[on], 3 - player
    packed, width = np.concatenate(rows).tobytes(), rows[0].shape[1]
    return [packed[start : start + width] for start in range(0, len(packed), width)]


def step_key(cells: bytes, cell: int) -> bytes:
    """How a step that makes this move from these cells begins."""
    return cells + bytes(divmod(cell, 128))


def unpacked(steps: Sequence[bytes], arrays: BoardArrays, settings: DQNSettings) -> Batch:
    size = arrays.rules.size
    rows = np.frombuffer(b"".join(steps), np.int8).reshape(len(steps), -1)
    after, ending = rows[:, size + 2 : -1], rows[:, -1]
    parts = (
        encoded(rows[:, :size]),
        rows[:, size].astype(np.int64) * 128 + rows[:, size + 1],
        np.array([settings.move_reward, 0, 1, -1], np.float32)[ending],
        encoded(after),
        arrays.legal(after) & (ending == GOES_ON)[:, None]
        if settings.mask
        else np.ones(after.shape, bool),
        ending != GOES_ON,
    )
    return Batch(*(torch.from_numpy(part).to(settings.device) for part in parts))


def by_move(played: Mapping[bytes, int], rules: Rules) -> dict[bytes, int]:
    return {step[: rules.size + 2]: n for step, n in played.items() if step[-1] != PUNISHED}


def tensor_of(steps: list[bytes], rules: Rules) -> Tensor:
    rows = np.frombuffer(b"".join(steps), np.int8).reshape(len(steps), 2 * rules.size + 3)
    return torch.from_numpy(rows.copy())


def steps_in(tensor: Tensor, rules: Rules) -> list[bytes]:
    rows, size = tensor.numpy(), rules.size
    if rows.dtype != np.int8 or rows.ndim != 2 or rows.shape[1] != 2 * size + 3:
        raise Unusable("is damaged (its stored steps have the wrong shape)")
    moves = rows[:, size].astype(int) * 128 + rows[:, size + 1]
    cells = np.delete(rows[:, :-1], [size, size + 1], axis=1)
    if (
        (rows < 0).any()
        or (cells > 2).any()
        or (moves >= size).any()
        or (rows[:, -1] > PUNISHED).any()
    ):
        raise Unusable("is damaged (its stored steps are impossible)")
    return [row.tobytes() for row in rows]
