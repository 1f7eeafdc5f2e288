"""Every exercise, by lesson."""

from __future__ import annotations

from course.exercises.exercise import Exercise
from course.exercises.lessons import (
    alphabeta,
    capstone,
    game,
    horizon,
    mcts,
    minimax,
    pruning,
    rewards,
    rollouts,
    self_play,
    solving,
    zero,
)
from tictactoe.errors import unknown_name

_WITHOUT_TORCH = {
    1: (game.WINNER, game.COUNT_GAMES, game.RULE_PLAYER),
    2: (minimax.BACK_UP, minimax.MIN_VALUE, minimax.NEGAMAX, minimax.BEST_MOVE, minimax.QUICK),
    3: (pruning.CUTS, alphabeta.ALPHABETA, pruning.BEST_MOVES, pruning.ORDER_MOVES),
    4: (horizon.OPEN_LINES, horizon.DEPTH_LIMITED, horizon.DEEPEN, horizon.EXPECTIMAX),
    5: (rollouts.ROLLOUT, rollouts.FLAT, rollouts.UCB1),
    6: (mcts.UCT, mcts.SELECT, mcts.EXPAND, mcts.SIMULATE, mcts.BACKPROPAGATE, mcts.REUSE),
    7: (rewards.SWEEP, rewards.EPSILON_GREEDY, rewards.TARGET, rewards.Q_UPDATE),
    8: (self_play.TARGET, self_play.BEAT, self_play.SHARED_KEY),
    10: (solving.TABLE, solving.FORCED, solving.HAS_LINE),
    11: (zero.PUCT, zero.TARGETS, zero.TURN),
    12: (capstone.NIM, capstone.PLAYER, capstone.EXPOSE),
}
# Checking these imports torch, which takes seconds and which some machines lack.
_WITH_TORCH = {9: ("encode", "replay_buffer", "masked_target", "training_step")}

BY_LESSON = {
    lesson: tuple(exercise.name for exercise in exercises)
    for lesson, exercises in _WITHOUT_TORCH.items()
} | _WITH_TORCH
BY_LESSON = dict(sorted(BY_LESSON.items()))
NAMES = [name for names in BY_LESSON.values() for name in names]


def exercise_named(name: str) -> Exercise:
    if not isinstance(name, str) or name not in NAMES:
        raise unknown_name("exercise", name, NAMES)
    exercises = [exercise for lesson in _WITHOUT_TORCH.values() for exercise in lesson]
    if any(name in names for names in _WITH_TORCH.values()):
        from course.exercises.lessons import deep

        exercises += deep.ALL
    return next(exercise for exercise in exercises if exercise.name == name)
