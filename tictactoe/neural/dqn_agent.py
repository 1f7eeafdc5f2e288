"""The player that asks a network from the DQN trainer."""

from collections.abc import Mapping, Sequence

import numpy as np
from torch import Tensor

from tictactoe.game.board import Board
from tictactoe.game.rules import Rules
from tictactoe.learning.settings import DQNSettings
from tictactoe.learning.trainer import LearntAgent
from tictactoe.neural.board_arrays import arrays_for, encoded
from tictactoe.neural.dqn_self_play import by_move, step_key


class NetworkAgent(LearntAgent):
    """It keeps its own copy of the weights in double precision, so every CPU plays it alike."""

    kind = "dqn"
    settings: DQNSettings

    def __init__(
        self,
        name: str,
        seed: int | None,
        rules: Rules,
        settings: DQNSettings,
        weights: Mapping[str, Tensor],
        times_played: Mapping[bytes, int],
        by_mark: bool = False,
    ) -> None:
        """`by_mark` is for the older format, which tells apart games that X and O started."""
        super().__init__(name, seed, rules, settings, self._outputs)
        self._arrays, self._by_mark = arrays_for(rules), by_mark
        self._times_played = by_move(times_played, rules)
        self._layers = [
            [
                weights[f"{layer}.{part}"].cpu().double().numpy().copy()
                for part in ("weight", "bias")
            ]
            for layer in (0, 2, 4)
        ]

    def preferences(self, boards: Sequence[Board]) -> list[dict[int, float]]:
        cells = self._arrays.cells_of(boards, self._by_mark)
        seen, images = self._arrays.canonical(cells, self.settings.symmetry)
        turns = np.array([1 if b.to_move == "X" else -1 for b in boards]) if self._by_mark else None
        signal = encoded(seen, turns)
        for index, (weight, bias) in enumerate(self._layers):
            signal = (np.maximum(signal, 0) if index else signal) @ weight.T + bias
        rows = np.take_along_axis(signal, images, axis=1).tolist()
        return [{m: row[m - 1] for m in b.moves} for b, row in zip(boards, rows, strict=True)]

    def _outputs(self, board: Board) -> dict[int, float]:
        return self.preferences([board])[0]

    def visits(self, board: Board) -> dict[int, int]:
        seen, images = self._arrays.canonical(
            self._arrays.cells_of([board]), self.settings.symmetry
        )
        keys = {move: step_key(seen.tobytes(), int(images[0, move - 1])) for move in board.moves}
        return {move: self._times_played.get(key, 0) for move, key in keys.items()}
