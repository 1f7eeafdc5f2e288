"""Making an agent from its name, such as "alphabeta:4"."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from importlib import import_module
from typing import Any

from tictactoe.agents.base import Agent, Player
from tictactoe.agents.compiled import FastMCTSAgent
from tictactoe.agents.expectimax import ExpectimaxAgent
from tictactoe.agents.sampling import ExactFlatAgent, FlatAgent, MCTSAgent
from tictactoe.agents.searching import AlphaBetaAgent, MinimaxAgent
from tictactoe.agents.simple import RandomAgent, RuleAgent
from tictactoe.agents.timed import DEEPEST, DeepeningAgent
from tictactoe.errors import quote
from tictactoe.extras import has
from tictactoe.notices import notify
from tictactoe.sampling.budget import ITERATIONS, MOST_ITERATIONS
from tictactoe.search.heuristics import weighted_lines
from tictactoe.validation import unknown_name, whole_number

# From a spec and the text after its colon, if any: what builds the agent, and with which settings.
Recipe = tuple[Callable[..., Agent], dict[str, Any]]
Reader = Callable[[str, str | None], Recipe]
# The most that the readable MCTS is given in the compiled one's place: about a second's worth.
READABLE_ITERATIONS = 5000


def _plain(kind: type[Agent]) -> Reader:
    def read(spec: str, argument: str | None) -> Recipe:
        if argument is not None:
            raise ValueError(f"{quote(spec)}: this agent takes nothing after the colon")
        return kind, {}

    return read


def _counted(kind: type[Agent], what: str, most: int, timed: type[Agent] | None = None) -> Reader:
    def read(spec: str, argument: str | None) -> Recipe:
        if argument is None:
            return kind, {}
        if timed and re.fullmatch(r"-?([0-9]{1,20}\.?[0-9]*|\.[0-9]+) ?s", argument):
            return timed, {"seconds": float(argument[:-1])}
        is_whole = re.fullmatch(r"-?[0-9]{1,20}([_,][0-9]{3}){0,6}", argument)
        number = int(argument.replace(",", "")) if is_whole else argument
        return kind, {what: whole_number(f"the {what} in {quote(spec)}", number, 1, most)}

    return read


def _flat(spec: str, argument: str | None) -> Recipe:
    if argument == "exact":
        return ExactFlatAgent, {}
    return _counted(FlatAgent, "rollouts", 1_000_000)(spec, argument)


def _fast(spec: str, argument: str | None) -> Recipe:
    kind, budget = _counted(FastMCTSAgent, "iterations", 100 * MOST_ITERATIONS, FastMCTSAgent)(
        spec, argument
    )
    if has("numba"):
        return kind, budget
    if "seconds" not in budget:
        budget = {"iterations": min(budget.get("iterations", ITERATIONS), READABLE_ITERATIONS)}
    ((unit, amount),) = budget.items()
    notify(f"numba is not here, so {spec} is the readable MCTS, with {amount:,} {unit} a move")
    return MCTSAgent, budget


def _trained(module: str) -> Reader:
    # Imported late: learning needs agents as opponents, and torch takes seconds to load.
    def read(spec: str, argument: str | None) -> Recipe:
        if argument == "":
            raise ValueError(f"{quote(spec)}: give a file after the colon, or leave the colon out")
        return import_module(module).load_agent, {"path": argument}

    return read


def _solver(spec: str, argument: str | None) -> Recipe:
    # By name as well, so that no import leads from a learner to the solver.
    return _plain(import_module("tictactoe.judging.solver_agent").SolverAgent)(spec, argument)


READERS: dict[str, Reader] = {
    "random": _plain(RandomAgent),
    "rules": _plain(RuleAgent),
    "minimax": _counted(MinimaxAgent, "depth", DEEPEST),
    "alphabeta": _counted(AlphaBetaAgent, "depth", DEEPEST, DeepeningAgent),
    "expectimax": _counted(ExpectimaxAgent, "depth", DEEPEST),
    "flat": _flat,
    "mcts": _counted(MCTSAgent, "iterations", MOST_ITERATIONS, MCTSAgent),
    "mcts-fast": _fast,
    "solver": _solver,
    "qlearning": _trained("tictactoe.learning.q_files"),
    "dqn": _trained("tictactoe.neural.dqn_files"),
    "alphazero": _trained("tictactoe.neural.alphazero"),
}
# These come from the spec, which checks them, and never from an option.
_IN_SPEC = {"name", "seed", "depth", "rollouts", "iterations", "seconds", "path"}


def make_agent(spec: str, seed: int | None = None, **options: Any) -> Agent:
    """An agent from a spec such as "rules", "alphabeta:4", "mcts:1000" or "mcts:0.5s".

    The searchers take `heuristic` or `weights`. "mcts" takes `c`, `rule`, `final`, `reuse` and
    `phases`.
    """
    if not isinstance(spec, str):
        raise ValueError(f"an agent's spec is text such as 'alphabeta:4', not {quote(spec)}")
    kind, colon, argument = (part.strip() for part in spec.partition(":"))
    if kind.lower() not in READERS:
        raise unknown_name("agent", kind, READERS)
    name = kind.lower() + colon + argument
    build, settings = READERS[kind.lower()](name, argument if colon else None)
    guess = next((option for option in ("heuristic", "weights") if option in options), None)
    agent = build(name, seed, **settings, **_checked(kind.lower(), build, options))
    if guess and not settings:
        notify(
            f"`{guess}` has no effect, for {name} searches to the end and never guesses:"
            f" give it a depth, as in '{name}:4'"
        )
    return agent


def _checked(kind: str, build: Callable[..., Agent], options: dict[str, Any]) -> dict[str, Any]:
    if not options:
        return {}
    known = [name for name in inspect.signature(build).parameters if name not in _IN_SPEC]
    known += ["weights"] * ("heuristic" in known)
    for option in options:
        if not known:
            raise ValueError(f"{kind} takes no options, so not {quote(option)}")
        if option not in known:
            raise unknown_name(f"option of {kind}", option, known)
    if "weights" in options:
        if "heuristic" in options:
            raise ValueError("give weights or a heuristic, not both")
        options["heuristic"] = weighted_lines(options.pop("weights"))
    if "heuristic" in options and not callable(options["heuristic"]):
        raise ValueError(f"a heuristic is a function, not {quote(options['heuristic'])}")
    return options


def as_player(agent: str | Player, seed: int | None = None) -> Player:
    """Wherever an agent is wanted, a spec will do, and so will a function."""
    if isinstance(agent, str):
        return make_agent(agent, seed)
    if not callable(agent):
        raise ValueError(
            f"an agent is a spec such as 'alphabeta', or a function, not {quote(agent)}"
        )
    return agent
