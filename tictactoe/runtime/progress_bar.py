"""A bar under a notebook's cell, for as long as a slow call keeps someone waiting."""

import threading
from collections.abc import Callable
from time import monotonic
from typing import Any

from tictactoe.runtime.browser import is_guarded
from tictactoe.runtime.libraries import IN_BROWSER
from tictactoe.runtime.notebook import REDRAW_SECONDS, notebook_shell, show_while_running

# Shorter work shows no sign that it is under way.
QUIET_SECONDS = 1.0
# Called with the work done so far, and the work in all: 0 if that is not known.
OnProgress = Callable[[int, int], None]


def is_watched(shell: Any) -> bool:
    """Whether a person ran the cell. A script takes no input, and wants outputs that repeat."""
    if IN_BROWSER:
        return not is_guarded()
    request = shell.get_parent() if hasattr(shell, "kernel") else {}
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and bool(request.get("content", {}).get("allow_stdin"))


def progress_line(what: str) -> Callable[..., None]:
    """A `progress(done, total)` for a caller who gave none. Without a total, it only counts."""
    due, has_shown = monotonic() + QUIET_SECONDS, False

    def report(done: int, total: int = 0) -> None:
        nonlocal due, has_shown
        if monotonic() < due and not (has_shown and done == total):
            return
        due, has_shown = monotonic() + REDRAW_SECONDS, True
        if (shell := notebook_shell()) and is_watched(shell):
            count = f"{done:,} of {total:,}" if total else f"{done:,}"
            words = f"{what}: {count}."
            words += "" if IN_BROWSER else " ■ stops it."
            filled = f'value="{done}" max="{total}"' if total else ""
            bar = f'<progress aria-label="{what}" {filled}></progress> {words}'
            show_while_running("progress", {"text/plain": words, "text/html": bar})

    return report
