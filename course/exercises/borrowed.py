"""Noticing an answer that hands its work to the course's own solution, or to a solver."""

from __future__ import annotations

import inspect
import os
import sys
from collections.abc import Callable, Iterable
from functools import partial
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
    search.engine:TableSearch.value agents.searching:SearchAgent.scores""",
    """judging.solver:solve judging.solver:solve_readably judging.retrograde:all_values
    search.minimax:best_move search.alphabeta:best_moves search.measuring:expected_line
    agents.searching:MinimaxAgent.__call__ agents.searching:MinimaxAgent.scores
    agents.searching:AlphaBetaAgent.scores agents.searching:AlphaBetaAgent._choices
    agents.timed:DeepeningAgent.__call__ agents.timed:on_the_clock
    judging.solver_agent:SolverAgent._choices judging.solver_agent:book
    judging.sample_card:stored_positions fast.solver:value_of
    fast.connect_four:Prover.__init__ fast.connect_four:Prover.reaches""",
    """sampling.mcts:mcts sampling.budget:grow sampling.budget:iterate fast.mcts:search
    agents.sampling:MCTSAgent.__call__ agents.compiled:FastMCTSAgent.__call__""",
    """learning.qlearning:q_learning learning.trainer:Trainer.run learning.q_files:load_agent
    neural.dqn:deep_q_learning neural.dqn_files:load_agent neural.alphazero:load_agent""",
)


# In a tournament, any of our players does the whole job.
PLAYERS = "agents.base:Agent.__init__ agents.simple:rule_player sampling.rollouts:flat_monte_carlo"
_COURSE = os.path.dirname(os.path.dirname(__file__))


def path_of(function: Function) -> str:
    """Functions are known by these, so that one process can tell another of them."""
    bare = inspect.unwrap(function)
    return f"{bare.__module__}:{bare.__qualname__}"


def short_name(path: str) -> str:
    return path.partition(":")[2].partition(".")[0]


def paths_in(*groups: str) -> set[str]:
    return {f"tictactoe.{name}" for group in groups for name in group.split()}


def named_by(function: Function) -> dict[str, Function]:
    """The global functions that its code mentions, by their paths."""
    bare = inspect.unwrap(function)
    if not inspect.isfunction(bare):
        return {}
    codes, names = [bare.__code__], set[str]()
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        names.update(code.co_names)
    values = [value for name in names if callable(value := bare.__globals__.get(name))]
    return {path_of(value): value for value in values if inspect.isfunction(inspect.unwrap(value))}


def forbidden(task: Exercise | Project) -> set[str]:
    parts = task.solution if isinstance(task, Exercise) else ()
    # A class is at work in its methods.
    own = [
        cast(Function, getattr(member, "fget", member))
        for part in parts
        for member in (vars(part).values() if inspect.isclass(part) else [part])
        if isinstance(member, property | FunctionType) or member is part
    ]
    paths = set(map(path_of, own))
    used = set(map(path_of, getattr(task, "may_use", ()))).union(*map(named_by, own)) - paths
    return paths | paths_in(*(group for group in GROUPS if not paths_in(group) & used))


def warning(task: Exercise | Project, answer: Function) -> str:
    """For a learner's answer that names one of them. Most often a `my_` has been forgotten."""
    bare, banned = inspect.unwrap(answer), forbidden(task)
    if not inspect.isfunction(bare) or path_of(bare) in banned:
        return ""
    if is_library(bare.__code__.co_filename) or not (named := banned & set(named_by(bare))):
        return ""
    return (
        f" But it calls our `{min(map(short_name, named))}`, which does the work for it."
        " As homework, that earns no mark."
    )


def watch(paths: Iterable[str], report: Callable[[str], None]) -> None:
    """From now on, report each of these, or of GROUPS, that a learner's code calls.

    The functions themselves are altered, for good, so no alias or import gets round it. That suits
    only a process that is there to run one notebook. Those that need torch or numba are watched
    only where it is loaded.
    """
    needs = {"neural": "torch", "fast": "numba"}
    for path in paths_in(*GROUPS).union(paths):
        # A dataclass's generated methods have no path that leads to them.
        if needs.get(path.split(".")[1], "sys") in sys.modules and "<" not in path:
            found = resolve_name(path)
            function = inspect.unwrap(getattr(found, "fget", found))
            if inspect.isfunction(function) and not function.__closure__:
                _wire(function, partial(report, path))


def _wire(function: Any, report: Callable[[], None]) -> None:
    # The copy recurses into itself, at full speed.
    scope, code = dict(function.__globals__), function.__code__
    copy = FunctionType(code, scope, None, function.__defaults__)
    copy.__kwdefaults__ = function.__kwdefaults__
    if function.__qualname__ == function.__name__:
        scope[function.__name__] = copy

    def call(*arguments: Any, **options: Any) -> Any:
        if _is_learners_call(sys._getframe(2)):  # noqa: SLF001
            report()
        return copy(*arguments, **options)

    # `inspect` finds the signature and the source as before, with no `__wrapped__` to call.
    function.__signature__ = inspect.signature(function)
    place = {name: getattr(code, name) for name in ("co_filename", "co_firstlineno", "co_name")}
    function.__code__ = _tripwire.__code__.replace(**place)
    function.__defaults__, function.__kwdefaults__ = None, {"_call": call}


def _tripwire(*arguments: Any, _call: Function, **options: Any) -> Any:
    return _call(*arguments, **options)


def _is_learners_call(frame: FrameType | None) -> bool:
    """Not if a check made it, or another watched function."""
    while frame and not _is_a_checks(frame.f_code):
        frame = frame.f_back
    return not frame or frame.f_code.co_qualname.startswith(("Trial.attempt_part", "Host."))


def _is_a_checks(code: CodeType) -> bool:
    """A checker's plain helper, such as `optimal_moves`, works for whoever called it."""
    folder = os.path.basename(os.path.dirname(code.co_filename))
    is_helper = folder in ("checkers", "common") and "." not in code.co_qualname
    return code.co_filename.startswith(_COURSE) and not is_helper
