"""Players. An agent is anything that takes a state and returns a move."""

from tictactoe.agents.searching import SearchAgent
from tictactoe.agents.specs import make_agent

__all__ = ["SearchAgent", "make_agent"]
