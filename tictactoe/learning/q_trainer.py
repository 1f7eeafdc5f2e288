"""Q-learning with switches, for boards. The plain algorithm is in qlearning.py: read that first."""

from collections.abc import Callable, Iterable
from random import Random

from tictactoe.agents.base import ask
from tictactoe.agents.specs import make_agent
from tictactoe.checks import vetted
from tictactoe.game.board import Board
from tictactoe.game.rules import Rules
from tictactoe.learning.model_files import Content
from tictactoe.learning.q_agent import FlatTableAgent, TableAgent, table_in
from tictactoe.learning.q_table import QTable
from tictactoe.learning.qlearning import (
    Step,
    epsilon_greedy,
    least_tried,
    one_player_target,
    q_update,
    two_player_target,
)
from tictactoe.learning.settings import QSettings
from tictactoe.learning.trainer import LearntAgent, Progress, Trainer

GAMES_BETWEEN_RECORDS = 100


class QLearning(Trainer):
    """`target`, `update` and `choose` can be your own. It learns nothing in `held_out` boards.

    `choose` stands in for `epsilon_greedy`, so giving it sets `explore` to "epsilon-greedy".
    """

    KIND, DEFAULT = "qlearning", QSettings()
    settings: QSettings

    def __init__(
        self,
        settings: QSettings | None = None,
        rules: Rules | None = None,
        seed: int | None = None,
        *,
        target: Callable[[QTable, Step, float], float] | None = None,
        update: Callable[[float, float, float], float] = q_update,
        choose: Callable[[QTable, Board, float, Random], int] | None = None,
        held_out: Iterable[Board] = (),
    ) -> None:
        if choose is not None and isinstance(settings, QSettings | None):
            settings = (settings or QSettings()).changed(explore="epsilon-greedy")
        super().__init__(settings, rules, seed)
        settings = self.settings
        self.table, self._rng = QTable(self.rules, settings.symmetry), Random(self.seed)
        is_self_play = settings.opponent == "self"
        self._opponent = None if is_self_play else make_agent(settings.opponent, self.seed + 1)
        usual = two_player_target if is_self_play else one_player_target
        self._target, self._update = vetted(target or usual, "target"), vetted(update, "update")
        self._choose = vetted(
            choose or epsilon_greedy,
            "choice of move",
            "a legal move",
            lambda move, table, board, *_: move in board.moves,
        )
        self._start, self._held_out = Board(self.rules), set(self._all_forms(held_out))

    def _play(self) -> list[Step]:
        """One game. Against a fixed opponent, a step runs up to my next turn."""
        settings, opponent, board, steps = self.settings, self._opponent, self._start, []
        if opponent and self.games % 2:
            board = board.play(ask(opponent, board))
        goes_by_visits = settings.explore == "least-tried"
        while board.outcome is None:
            if goes_by_visits:
                move = least_tried(self.table, board, self._rng)
            else:
                move = self._choose(self.table, board, settings.epsilon, self._rng)
            after, decided = board.play(move), settings.win_reward
            if opponent and after.outcome is None:
                after, decided = after.play(ask(opponent, after)), settings.loss_reward
            reward = settings.move_reward
            if after.outcome is not None:
                reward = decided if after.outcome else settings.draw_reward
            steps.append(Step(board, move, reward, after))
            board = after
        return steps

    def _learn(self, step: Step) -> float:
        """Returns the squared error."""
        board, move, _, _ = step
        old = self.table.q(board, move)
        target: float = self._target(self.table, step, self.settings.gamma)
        new = self._update(old, target, self.settings.alpha)
        self.table.record(board, move, float(new))
        self.updates += 1
        return (target - old) ** 2

    def _advance(self, most_games: int) -> Progress:
        errors: list[float] = []
        for _ in range(min(most_games, GAMES_BETWEEN_RECORDS)):
            steps = self._play()
            if self._held_out:
                steps = [step for step in steps if step.board not in self._held_out]
            errors += map(self._learn, reversed(steps) if self.settings.backwards else steps)
            self.games += 1
        epsilon = 1.0 if self.settings.explore == "least-tried" else self.settings.epsilon
        return Progress(
            self.games, self.updates, epsilon, sum(errors) / len(errors) if errors else None
        )

    def agent(self, seed: int | None = None) -> TableAgent:
        table = self.table.copy()
        return TableAgent("qlearning", seed, table, self.settings, self._target, self._update)

    def _learnt(self) -> Content:
        rows: dict[str, dict[int, tuple[float, int]]] = {}
        for board, move, q, visits in self.table:
            rows.setdefault(str(board), {})[move] = q, visits
        return {"table": rows}

    def _restore(self, content: Content) -> None:
        self.table, _ = table_in(content)
        self._rng.seed(f"{self.seed} {self.games}")

    @classmethod
    def _agent_in(cls, content: Content, name: str, seed: int | None) -> LearntAgent:
        if "format" not in content:
            return FlatTableAgent(name, seed, content)
        return TableAgent(name, seed, *table_in(content))
