"""How our objects and errors show in a notebook, though this package draws nothing."""

import sys
from contextlib import suppress
from importlib import import_module
from types import TracebackType
from typing import Any
from uuid import uuid4

from tictactoe.errors import is_library, is_refusal, show_notices_plainly

REDRAW_SECONDS = 0.25
# The display id of each output that lasts only while its cell runs.
_passing: dict[str, str] = {}


class Pictured:
    __slots__ = ()

    def _repr_mimebundle_(self, **_: object) -> Any:
        # By name, since widgets/ stands above this package. A bare clone lacks its libraries.
        with suppress(ImportError):
            return import_module("widgets.display").bundle(self)


def notebook_shell() -> Any:
    """The running IPython shell, or None in plain Python."""
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


def show_while_running(name: str, bundle: dict[str, str]) -> None:
    """An output of the running cell. It replaces the last of its name, and goes with the run."""
    shell = notebook_shell()
    if shell.displayhook.exec_result is None:
        return
    shell.events.register("post_run_cell", _take_away)
    is_new = name not in _passing
    place = {"display_id": _passing.setdefault(name, uuid4().hex)}
    shell.display_pub.publish(bundle, {}, transient=place, update=not is_new)


def _take_away(_: object) -> None:
    # Jupyter can empty one output, but cannot remove it.
    while _passing:
        place = {"display_id": _passing.popitem()[1]}
        notebook_shell().display_pub.publish({}, {}, transient=place, update=True)


def _own_frames(frames: TracebackType | None) -> TracebackType | None:
    if frames is None:
        return None
    below = _own_frames(frames.tb_next)
    if is_library(frames.tb_frame.f_code.co_filename):
        return below
    return TracebackType(below, frames.tb_frame, frames.tb_lasti, frames.tb_lineno)


def _show_error(
    shell: Any, kind: type, error: BaseException, frames: TracebackType, tb_offset: Any = None
) -> None:
    if (is_refusal(error) or isinstance(error, KeyboardInterrupt)) and (own := _own_frames(frames)):
        error.__cause__, frames, tb_offset = None, own, 0
        error.__traceback__ = own
    shell.showtraceback((kind, error, frames), tb_offset=tb_offset)


def shorten_errors() -> None:
    """In a notebook, a refusal shows the reader's own lines and our sentence, and no more."""
    if (shell := notebook_shell()) and not shell.custom_exceptions:
        shell.set_custom_exc((ValueError, ImportError, KeyboardInterrupt), _show_error)
        show_notices_plainly()
