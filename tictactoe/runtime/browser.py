"""Stopping code in a browser, where Pyodide has one thread and ■ cannot reach it.

`_browser` is the JavaScript in course/publishing/web/boot.js.
"""

from __future__ import annotations

import signal
import sys
import time
from collections.abc import Callable
from importlib import import_module
from traceback import walk_stack
from types import FrameType
from typing import Any, TypeVar

from tictactoe.errors import Stopped, is_library
from tictactoe.runtime.libraries import IN_BROWSER
from tictactoe.runtime.notebook import REDRAW_SECONDS, notebook_shell, show_while_running

Result = TypeVar("Result")

# A loop that has swallowed this many stops is stopped at every line.
SWALLOWED_STOPS = 5
_MONITOR = 4
# A cell gets its Stop button after so many looks, which are REDRAW_SECONDS apart.
LOOKS_UNSEEN = 8
STOP_CLASSES = "ttt-stop jp-mod-styled jp-mod-warn"

# The `should_stop` of each guarded call that is under way, the outermost first.
_watches: list[Callable[[], bool]] = []
# The running cell's, if there is one.
_stop_buttons: list[StopButton] = []


def run_in_this_thread(work: Callable[[], Result], should_stop: Callable[[], bool]) -> Result:
    """While `tick` is on, the page sends SIGALRM every 20 ms."""
    tick, monitoring, stops = import_module("_browser").tick, vars(sys)["monitoring"], 0

    def on_line(code: Any, _: int) -> None:
        if not is_library(code.co_filename):
            raise Stopped

    def on_tick(number: int, frame: Any) -> None:
        nonlocal stops
        if frame.f_code is run_in_this_thread.__code__:
            return  # It has tidying up to do.
        _look_for_stop(number, frame)
        if any(watch() for watch in _watches):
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
        tick(bool(_watches or _stop_buttons))
        time.sleep = sleep
        if _watches or _stop_buttons:
            signal.signal(signal.SIGALRM, handler)
        if stops >= SWALLOWED_STOPS:
            monitoring.free_tool_id(_MONITOR)


class StopButton:
    """A busy worker hears no message, but it can ask whether a blob's address has been revoked."""

    def __init__(self) -> None:
        self._due, self._looks, self._address = 0.0, 0, ""

    def look(self, frame: FrameType | None) -> None:
        if time.monotonic() < self._due:
            return
        self._due, js = time.monotonic() + REDRAW_SECONDS, import_module("js")
        # An import that was stopped would leave its module half made.
        if any("<frozen importlib" in at.f_code.co_filename for at, _ in walk_stack(frame)):
            return
        self._looks += 1
        if self._looks == LOOKS_UNSEEN:
            self._address = js.URL.createObjectURL(js.Blob.new())
            press = f"window.URL.revokeObjectURL('{self._address}')"
            button = f'<button class="{STOP_CLASSES}" onclick="{press}">Stop</button>'
            show_while_running("stop", {"text/plain": "Still running.", "text/html": button})
        if self._address:
            request = js.XMLHttpRequest.new()
            request.open("GET", self._address, False)
            try:
                request.send()
            except import_module("pyodide.ffi").JsException:
                self._looks, self._address = 0, ""  # If the cell goes on, it gets another.
                raise KeyboardInterrupt from None


def _look_for_stop(_: int, frame: FrameType | None) -> None:
    for button in _stop_buttons:
        button.look(frame)


def offer_stop_buttons() -> None:
    """From now on a slow cell has one, since ■ cannot reach a busy worker."""
    if not (IN_BROWSER and (shell := notebook_shell())):
        return
    tick = import_module("_browser").tick

    def before_cell(_: object) -> None:
        signal.signal(signal.SIGALRM, _look_for_stop)
        _stop_buttons[:] = [StopButton()]
        tick(True)

    def after_cell(_: object) -> None:
        _stop_buttons.clear()
        tick(False)

    shell.events.register("pre_run_cell", before_cell)
    shell.events.register("post_run_cell", after_cell)


def is_guarded() -> bool:
    return bool(_watches)


def _spin(seconds: Any, /) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass
