"""Noticing an answer that hands its work to the course's own solution, or to a solver."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Iterable
from pkgutil import resolve_name
from types import CodeType, FrameType, FunctionType
from typing import Any, cast

from course.exercises.exercise import Exercise
from course.exercises.mistakes import Function
from course.exercises.projects.staging import Project
from tictactoe.errors import is_library

# What can do a whole exercise. If a solution uses one of a group, an answer may use any of it.
GROUPS = (
    """search.minimax:minimax search.minimax:negamax search.minimax:max_value
    search.minimax:min_value search.minimax:quick_negamax search.alphabeta:alphabeta
    search.alphabeta:pruning_max search.alphabeta:pruning_min search.transposition:table_search
    search.depth_limited:depth_limited search.expectimax:expectimax search.expectimax:chance_value
    agents.searching:SearchAgent.scores""",
    """judging.solver:solve judging.solver:solve_readably judging.retrograde:all_values
    search.minimax:best_move search.alphabeta:best_moves search.measuring:expected_line
    agents.searching:MinimaxAgent.__call__ agents.searching:MinimaxAgent.scores
    agents.searching:AlphaBetaAgent.scores agents.searching:AlphaBetaAgent._choices
    agents.timed:DeepeningAgent.__call__ agents.timed:on_the_clock
    judging.solver_agent:SolverAgent._choices judging.solver_agent:book
    judging.sample_card:stored_positions fast.connect_four:Prover.reaches""",
    """sampling.mcts:mcts sampling.budget:grow sampling.budget:iterate
    agents.sampling:MCTSAgent.__call__ agents.compiled:FastMCTSAgent.__call__""",
    """learning.qlearning:q_learning learning.trainer:Trainer.run learning.q_files:load_agent
    neural.dqn:deep_q_learning neural.dqn_files:load_agent neural.alphazero:load_agent""",
)


def _groups() -> list[set[Function]]:
    """Those that need torch or numba count only where it is loaded."""
    needs = {"neural": "torch", "fast": "numba"}
    return [
        {
            inspect.unwrap(resolve_name(f"tictactoe.{name}"))
            for name in group.split()
            if needs.get(name.partition(".")[0], "sys") in sys.modules
        }
        for group in GROUPS
    ]


def _named_by(function: Function) -> set[Function]:
    """The global functions that its code mentions."""
    bare = inspect.unwrap(function)
    if not inspect.isfunction(bare):
        return set()
    codes, names = [bare.__code__], set[str]()
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        names.update(code.co_names)
    values = [bare.__globals__.get(name) for name in names]
    return {inspect.unwrap(value) for value in values if inspect.isfunction(value)}


def forbidden(task: Exercise | Project) -> set[Function]:
    parts = task.solution if isinstance(task, Exercise) else ()
    # A class is at work in its methods.
    own = {
        inspect.unwrap(cast(Function, getattr(member, "fget", member)))
        for part in parts
        for member in (vars(part).values() if inspect.isclass(part) else [part])
        if isinstance(member, property | FunctionType) or member is part
    }
    used = set[Function]().union(*map(_named_by, own), getattr(task, "may_use", ())) - own
    return own.union(*(group for group in _groups() if not group & used))


def warning(task: Exercise | Project, answer: Function) -> str:
    """For a learner's answer that names one of them. Most often a `my_` has been forgotten."""
    if not inspect.isfunction(bare := inspect.unwrap(answer)) or bare in (
        banned := forbidden(task)
    ):
        return ""
    if is_library(bare.__code__.co_filename) or not (named := _named_by(bare) & banned):
        return ""
    return (
        f" But it calls our `{min(function.__name__ for function in named)}`, which does the work"
        " for it. As homework, that earns no mark."
    )


def watch(functions: Iterable[Function], report: Callable[[Function], None]) -> None:
    """From now on, report each of these, or of GROUPS, that a learner's code calls.

    The functions themselves are altered, for good, so no alias or import gets round it. That suits
    only a process that is there to mark one notebook.
    """
    for function in set(functions).union(*_groups()):
        if inspect.isfunction(function) and not function.__closure__:
            _wire(function, report)


def _wire(function: Any, report: Callable[[Function], None]) -> None:
    # The copy recurses into itself, at full speed.
    scope = dict(function.__globals__)
    copy = FunctionType(function.__code__, scope, None, function.__defaults__)
    copy.__kwdefaults__ = function.__kwdefaults__
    if function.__qualname__ == function.__name__:
        scope[function.__name__] = copy

    def call(*arguments: Any, **options: Any) -> Any:
        if _is_learners_call(sys._getframe(2)):  # noqa: SLF001
            report(function)
        return copy(*arguments, **options)

    function.__code__, function.__wrapped__ = _tripwire.__code__, copy
    function.__defaults__, function.__kwdefaults__ = None, {"_call": call}


def _tripwire(*arguments: Any, _call: Function, **options: Any) -> Any:
    return _call(*arguments, **options)


def _is_learners_call(frame: FrameType | None) -> bool:
    """Not if a checker made it, or another watched function."""
    while frame and not frame.f_globals.get("__name__", "").startswith("course."):
        frame = frame.f_back
    return not frame or frame.f_code.co_qualname in ("Trial.attempt_part", "Host.run")
