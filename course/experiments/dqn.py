"""What each part of DQN is worth, for lesson 09."""

from random import Random
from typing import Any

from course.experiments import Curves
from course.experiments.mcts import unlike_positions
from tictactoe import Board
from tictactoe.judging.judge import judge_of
from tictactoe.learning import DQNSettings, QLearning
from tictactoe.neural import DQN

SIGNS: dict[str, dict[str, Any]] = {
    "wrong sign": {"negate": False},
    "wrong sign, patched": {"negate": False, "punish_loser": True},
}
PARTS: dict[str, dict[str, Any]] = {
    "no mask": {"mask": False},
    "no target network": {"target_network": False},
    "no replay": {"replay": False},
}
ONLINE_GAMES = 4000
SHORT_GAMES = 8000
HELD_OUT_SHARE = 0.2


def _blunders(settings: DQNSettings, seed: int) -> dict[float, float]:
    agent = DQN(settings, seed=seed).train().agent()
    return {settings.games: len(judge_of(agent.rules).evaluate(agent).blunders)}


def ablations(seed: int) -> Curves:
    """Blunder positions of the default DQN, with one change each."""
    changes = {"everything": {}, **SIGNS, "no symmetry": {"symmetry": False}, **PARTS}
    return {name: _blunders(DQNSettings(**change), seed) for name, change in changes.items()}


def online_ablations(seed: int) -> Curves:
    """Blunder positions of the classic DQN after 4,000 games, with one change each."""
    classic = DQNSettings.preset("classic", games=ONLINE_GAMES)
    changes = {"everything": {}, **SIGNS, **PARTS}
    return {name: _blunders(classic.changed(**change), seed) for name, change in changes.items()}


def buffers(seed: int) -> Curves:
    """Blunder positions of the default DQN after only 8,000 games, with four kinds of buffer."""
    return {
        f"{'replay' if replay else 'no replay'}, {'each move once' if once else 'with repeats'}": (
            _blunders(DQNSettings(games=SHORT_GAMES, replay=replay, distinct=once), seed)
        )
        for once in (True, False)
        for replay in (True, False)
    }


def _both_signs(seed: int) -> dict[str, DQN]:
    return {"right sign": DQN(seed=seed), "wrong sign": DQN(DQNSettings(negate=False), seed=seed)}


def losses(seed: int) -> Curves:
    """The default DQN's loss against games played, with the right sign and the wrong one."""
    runs = _both_signs(seed)
    return {name: {p.games: p.loss or 0 for p in run.run()} for name, run in runs.items()}


def blunder_curves(seed: int) -> Curves:
    """The default DQN's blunder positions against games, with the right sign and the wrong one."""
    read = judge_of(Board().rules).evaluate
    return {
        name: {progress.games: len(read(run.agent()).blunders) for progress in run.run()}
        for name, run in _both_signs(seed).items()
    }


def held_out(seed: int) -> Curves:
    """The percentage of best moves in a fifth of the 627 positions, kept out of training."""
    boards, evaluator = unlike_positions(), judge_of(Board().rules)
    hidden = Random(seed).sample(boards, round(HELD_OUT_SHARE * len(boards)))
    # Where every move is as good as any other, being right shows nothing.
    telling = [b for b in hidden if len({evaluator.values[b.play(move)] for move in b.moves}) > 1]
    agents = {
        "untrained network": DQN(seed=seed).agent(),
        "table": QLearning(seed=seed, held_out=hidden).train().agent(),
        "network": DQN(seed=seed, held_out=hidden).train().agent(),
    }
    return {name: {0: 100 * evaluator.accuracy(agent, telling)} for name, agent in agents.items()}
