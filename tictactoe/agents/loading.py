"""Loading someone's own agent, given as "module:function" or "file.py:function".

This runs their code, so `make_agent` never does it: its specs can come from a model file.
"""

import importlib
import importlib.util
import os
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

from tictactoe.agents.base import Player
from tictactoe.agents.specs import READERS, as_player
from tictactoe.checks import unknown_name
from tictactoe.errors import explain
from tictactoe.text import quote


def is_own(spec: str) -> bool:
    source, _, name = spec.strip().rpartition(":")
    is_built_in = spec.partition(":")[0].strip().lower() in READERS
    return bool(source) and name.isidentifier() and not is_built_in


def is_a_file(spec: str) -> bool:
    source = spec.strip().rpartition(":")[0]
    return is_own(spec) and source.lower().endswith(".py") and Path(source).expanduser().is_file()


def load_player(agent: str | Player, seed: int | None = None) -> Player:
    """Like `as_player`, but a spec may also name a function in a module or a file."""
    if not (isinstance(agent, str) and is_own(agent)):
        return as_player(agent, seed)
    source, _, name = agent.strip().rpartition(":")
    functions = {key: value for key, value in vars(_module(source)).items() if callable(value)}
    if name not in functions:
        if not functions:
            raise ValueError(f"{quote(source)} has no function {quote(name)}, nor any other")
        raise unknown_name(f"function in {quote(source)}", name, functions)
    player: Player = functions[name]
    return player


@cache
def _module(source: str) -> ModuleType:
    is_file, path = source.lower().endswith(".py"), Path(source).expanduser()
    if is_file and not path.is_file():
        raise ValueError(f"there is no file {quote(source, 200)}")
    # As for a script, its neighbours can be imported.
    if (folder := str(path.resolve().parent) if is_file else os.getcwd()) not in sys.path:
        sys.path.append(folder)
    try:
        return _run_file(path) if is_file else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and source.startswith(error.name or "\0"):
            raise unknown_name("agent or module", source, READERS) from None
        raise ValueError(f"{quote(source, 200)} failed to load: {explain(error)}") from None


def _run_file(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"own_agent_{len(sys.modules)}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
