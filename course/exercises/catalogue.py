"""Every exercise, by lesson."""

from __future__ import annotations

from course.exercises.exercise import Exercise
from course.exercises.lessons import alphabeta, game, horizon, mcts, minimax, pruning, rollouts
from tictactoe.errors import unknown_name

BY_LESSON = {
    1: (game.WINNER, game.COUNT_GAMES, game.RULE_PLAYER),
    2: (minimax.BACK_UP, minimax.MIN_VALUE, minimax.NEGAMAX, minimax.BEST_MOVE, minimax.QUICK),
    3: (pruning.CUTS, alphabeta.ALPHABETA, pruning.BEST_MOVES, pruning.ORDER_MOVES),
    4: (horizon.OPEN_LINES, horizon.DEPTH_LIMITED, horizon.DEEPEN, horizon.EXPECTIMAX),
    5: (rollouts.ROLLOUT, rollouts.FLAT, rollouts.UCB1),
    6: (mcts.UCT, mcts.SELECT, mcts.EXPAND, mcts.SIMULATE, mcts.BACKPROPAGATE, mcts.REUSE),
}
EXERCISES = {exercise.name: exercise for lesson in BY_LESSON.values() for exercise in lesson}


def exercise_named(name: str) -> Exercise:
    if not isinstance(name, str) or name not in EXERCISES:
        raise unknown_name("exercise", name, EXERCISES)
    return EXERCISES[name]
