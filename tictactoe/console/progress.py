"""Progress on standard error: a bar on a terminal, and a few lines anywhere else."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.util import find_spec
from time import monotonic

SECONDS_BETWEEN_LINES = 2


@contextmanager
def progress_bar(what: str) -> Iterator[Callable[[int, int], None]]:
    """Inside it, whatever an agent prints goes to standard error, away from the results.

    A total of 0 is one that is not known.
    """
    if not (sys.stderr.isatty() and find_spec("rich")):
        with redirect_stdout(sys.stderr):
            yield _lines(what)
        return
    from rich import progress
    from rich.console import Console

    columns = [progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()]
    console = Console(file=sys.stderr)
    with progress.Progress(what, *columns, console=console, transient=True) as bar:
        task = bar.add_task(what, total=None)
        with redirect_stdout(sys.stderr):
            yield lambda done, total: bar.update(task, completed=done, total=total or None)


def _lines(what: str) -> Callable[[int, int], None]:
    shown_at = monotonic()

    def show(done: int, total: int) -> None:
        nonlocal shown_at
        if 0 < done == total or monotonic() > shown_at + SECONDS_BETWEEN_LINES:
            print(f"{what}: {done:,}" + f" of {total:,}" * bool(total), file=sys.stderr, flush=True)
            shown_at = monotonic()

    return show
