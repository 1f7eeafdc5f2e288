"""Every exercise and project, by lesson."""

from dataclasses import fields
from importlib import import_module

from course.exercises.exercise import Exercise
from course.exercises.projects.staging import Project
from tictactoe.checks import unknown_name

BY_LESSON = {
    1: ("winner", "count_games", "rule_player"),
    2: ("back_up", "min_value", "negamax", "best_move", "quick_negamax"),
    3: ("cuts", "alphabeta", "best_moves", "order_moves"),
    4: ("open_lines", "depth_limited", "deepen", "expectimax"),
    5: ("rollout", "flat_monte_carlo", "ucb1"),
    6: ("uct", "select", "expand", "sharp_rollout", "backpropagate", "reuse"),
    7: ("sweep", "epsilon_greedy", "one_player_target", "q_update"),
    8: ("two_player_target", "beat", "shared_key"),
    9: ("encode", "replay_buffer", "masked_target", "training_step"),
    10: ("table_search", "forced_moves", "has_line"),
    11: ("puct", "training_targets", "turned_example"),
    12: ("nim", "nim_player", "expose"),
    13: ("project_engine",),
    14: ("project_mcts",),
    15: ("project_q_learning",),
    16: ("project_dqn",),
}
_ALL = [name for names in BY_LESSON.values() for name in names]
PROJECTS = [name for name in _ALL if name.startswith("project_")]
NAMES = [name for name in _ALL if name not in PROJECTS]
# A teacher's own join these when their file is imported.
TEACHERS: dict[str, Exercise] = {}


def module_of(name: str) -> str:
    """The module that defines one of the course's exercises or projects."""
    return f"course.exercises.{'projects' if name in PROJECTS else 'checkers'}.{name}"


def task_named(name: str) -> Exercise | Project:
    if isinstance(name, str) and name in PROJECTS:
        return Project(name, import_module(module_of(name)).EXAMINER)
    return exercise_named(name)


def exercise_named(name: str) -> Exercise:
    if not isinstance(name, str) or name not in (known := [*_ALL, *TEACHERS]):
        advice = ". If it is your teacher's own, import the file that they gave you first"
        error = unknown_name("exercise", name, known)
        raise error if "did you mean" in str(error) else ValueError(f"{error}{advice}")
    if name in TEACHERS:
        return TEACHERS[name]
    if name in PROJECTS:
        raise ValueError(
            f"{name} is a project, and comes with no solution or puzzle: its notebook says which"
            " lesson lists the plain algorithm"
        )
    # Imported late, for lesson 09's need torch, which takes seconds and which some machines lack.
    checker = vars(import_module(module_of(name)))
    given = {f.name: checker[f.name.upper()] for f in fields(Exercise) if f.name.upper() in checker}
    return Exercise(name, checker["examine"], **given)
