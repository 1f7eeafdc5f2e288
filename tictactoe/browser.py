"""Everything that differs when Python runs inside a browser, as Pyodide.

There it has one thread, no other processes, and no Graphviz of its own. A function elsewhere that
is marked `@portable` gives way to the one of its name in this file. `_browser` is the JavaScript in
course/web/boot.mjs.
"""

from __future__ import annotations

import signal
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from typing import Any, TypeVar, cast

from tictactoe.errors import Stopped, is_library

Function = TypeVar("Function", bound=Callable[..., Any])
# A loop that has swallowed this many stops is stopped at every line.
SWALLOWED_STOPS = 5
_MONITOR = 4

# The `should_stop` of each guarded call that is under way, the outermost first.
_watches: list[Callable[[], bool]] = []


def portable(function: Function) -> Function:
    twin = globals()[function.__name__]
    return cast(Function, twin) if sys.platform == "emscripten" else function


def run_watched(work: Callable[[], Any], should_stop: Callable[[], bool]) -> Any:
    """In this thread. While `tick` is on, the page sends SIGALRM every 20 ms."""
    tick, monitoring, stops = import_module("_browser").tick, vars(sys)["monitoring"], 0

    def on_line(code: Any, _: int) -> None:
        if not is_library(code.co_filename):
            raise Stopped

    def on_tick(_: int, frame: Any) -> None:
        nonlocal stops
        # Never in this function's own frame, which has tidying up to do.
        if frame.f_code is not run_watched.__code__ and any(watch() for watch in _watches):
            if (stops := stops + 1) == SWALLOWED_STOPS:
                monitoring.use_tool_id(_MONITOR, "guard")
                monitoring.register_callback(_MONITOR, monitoring.events.LINE, on_line)
                monitoring.set_events(_MONITOR, monitoring.events.LINE)
            raise Stopped

    # Pyodide's sleep would let other work run in the middle of this, and be stopped in its place.
    handler, sleep, time.sleep = signal.signal(signal.SIGALRM, on_tick), time.sleep, _spin
    _watches.append(should_stop)
    tick(True)
    try:
        return work()
    finally:
        _watches.pop()
        tick(bool(_watches))
        time.sleep = sleep
        if _watches:
            signal.signal(signal.SIGALRM, handler)
        if stops >= SWALLOWED_STOPS:
            monitoring.free_tool_id(_MONITOR)


def _spin(seconds: Any, /) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def in_background(work: Callable[[], None], name: str) -> None:
    """After the presses that are waiting. No other is handled until it returns."""
    import_module("asyncio").get_event_loop().call_later(0.005, work)


def turn_seconds() -> float:
    return 0.1


def cpu_seconds() -> float:
    """A page is told nothing of its CPU time."""
    return time.monotonic()


def can_start_processes() -> bool:
    return False


def file_lock(*_: object) -> AbstractContextManager[object]:
    """A lock would outlive a closed tab."""
    return nullcontext()


def draw(source: str, output_format: str, engine: str = "dot") -> bytes:
    return str(import_module("_browser").draw(source, output_format, engine)).encode()


def how_to_get(package: str) -> str:
    return "install the course on a computer, as the first page describes"
