"""Making an agent from its name, such as "alphabeta:4"."""

from __future__ import annotations

import re
from collections.abc import Callable
from math import inf

from tictactoe.agents.base import Agent, Player
from tictactoe.agents.searching import AlphaBetaAgent, MinimaxAgent
from tictactoe.agents.simple import RandomAgent, RuleAgent
from tictactoe.errors import quote, unknown_name, whole_number

DEEPEST = 361


def _plain(kind: type[Agent]) -> Callable[..., Agent]:
    def build(name: str, argument: str | None, seed: int | None) -> Agent:
        if argument is not None:
            raise ValueError(f"{quote(name)}: this agent takes nothing after the colon")
        return kind(name, seed)

    return build


def _with_depth(kind: type[MinimaxAgent]) -> Callable[..., Agent]:
    def build(name: str, argument: str | None, seed: int | None) -> Agent:
        depth = (
            inf if argument is None else _count(f"the depth in {quote(name)}", argument, DEEPEST)
        )
        return kind(name, seed, depth)

    return build


def _count(what: str, text: str, most: int) -> int:
    is_whole = re.fullmatch(r"-?[0-9]{1,20}([_,][0-9]{3}){0,6}", text)
    return whole_number(what, int(text.replace(",", "")) if is_whole else text, 1, most)


BUILDERS = {
    "random": _plain(RandomAgent),
    "rules": _plain(RuleAgent),
    "minimax": _with_depth(MinimaxAgent),
    "alphabeta": _with_depth(AlphaBetaAgent),
}


def make_agent(spec: str, seed: int | None = None) -> Agent:
    """An agent from a spec: "random", "rules", "minimax[:depth]" or "alphabeta[:depth]"."""
    if not isinstance(spec, str):
        raise ValueError(f"an agent's spec is text such as 'alphabeta:4', not {quote(spec)}")
    kind, colon, argument = (part.strip() for part in spec.partition(":"))
    if kind.lower() not in BUILDERS:
        raise unknown_name("agent", kind, BUILDERS)
    name = kind.lower() + colon + argument
    return BUILDERS[kind.lower()](name, argument if colon else None, seed)


def as_player(agent: str | Player, seed: int | None = None) -> Player:
    """Wherever an agent is wanted, a spec will do, and so will a function."""
    if isinstance(agent, str):
        return make_agent(agent, seed)
    if not callable(agent):
        raise ValueError(
            f"an agent is a spec such as 'alphabeta', or a function, not {quote(agent)}"
        )
    return agent
