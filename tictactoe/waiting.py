"""A bar under a notebook's cell, for as long as a slow call keeps someone waiting."""

from __future__ import annotations

import threading
from collections.abc import Callable
from time import monotonic
from typing import Any

from tictactoe.browser import portable
from tictactoe.notebook_display import notebook_shell, show_while_running

FIRST_SECONDS, REDRAW_SECONDS = 1.0, 0.25


@portable
def is_watched(shell: Any) -> bool:
    """Whether a person ran the cell. A script takes no input, and wants outputs that repeat."""
    request = shell.get_parent() if hasattr(shell, "kernel") else {}
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and bool(request.get("content", {}).get("allow_stdin"))


@portable
def how_to_stop() -> str:
    return " ■ stops it."


@portable
def offer_stop_buttons() -> None:
    """Nothing, where ■ stops a cell."""


def progress_line(what: str) -> Callable[..., None]:
    """A `progress(done, total)` for a caller who gave none. Without a total, it only counts."""
    due, has_shown = monotonic() + FIRST_SECONDS, False

    def report(done: int, total: int = 0) -> None:
        nonlocal due, has_shown
        if monotonic() < due and not (has_shown and done == total):
            return
        due, has_shown = monotonic() + REDRAW_SECONDS, True
        if (shell := notebook_shell()) and is_watched(shell):
            count = f"{done:,} of {total:,}" if total else f"{done:,}"
            words = f"{what}: {count}.{how_to_stop()}"
            filled = f'value="{done}" max="{total}"' if total else ""
            bar = f'<progress aria-label="{what}" {filled}></progress> {words}'
            show_while_running("progress", {"text/plain": words, "text/html": bar})

    return report
