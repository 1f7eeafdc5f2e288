"""Run someone's unfinished code so that it can be stopped and cannot end the interpreter.

This guards against accidents (an endless loop, a stray `exit()`). It confines nothing.
"""

import builtins
import ctypes
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from math import inf
from typing import Any, NoReturn

from tictactoe.errors import Stopped
from tictactoe.runtime.browser import Result, run_in_this_thread
from tictactoe.runtime.libraries import IN_BROWSER

POLL_SECONDS = 0.02
# How long an agent or a view's work may take, where no budget was given.
PATIENCE_SECONDS = 60
# How long work in the background may go on before it must let presses through.
TURN_SECONDS = 0.1 if IN_BROWSER else inf
# Code that sleeps uses no CPU time. By the wall clock it gets our patience, and this many times
# what it has used. Only a machine with less than that share of a core could stop it wrongly.
SLOWDOWN = 30
# A page is told nothing of its CPU time.
cpu_seconds = time.monotonic if IN_BROWSER else time.process_time


def run_guarded(work: Callable[[], Result], should_stop: Callable[[], bool]) -> Result:
    """Return `work()`, or raise what it raises, or raise Stopped once `should_stop()` is true."""
    with _exit_shadowed():
        return (run_in_this_thread if IN_BROWSER else _run_in_a_thread)(work, should_stop)


def _run_in_a_thread(work: Callable[[], Result], should_stop: Callable[[], bool]) -> Result:
    results: list[Result] = []
    errors: list[BaseException] = []
    finished = threading.Event()

    def run() -> None:
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)
        finally:
            finished.set()

    worker = threading.Thread(target=run, daemon=True, name="guarded code")
    worker.start()
    try:
        while not finished.wait(POLL_SECONDS):
            if should_stop():
                raise Stopped
    finally:
        _halt(worker, lambda: bool(results or errors))
    if errors:
        raise errors[0]
    return results[0]


def in_background(work: Callable[[], None], name: str) -> None:
    """In a browser it runs after the presses that are waiting, and no other is heard meanwhile."""
    if IN_BROWSER:
        import_module("asyncio").get_event_loop().call_later(0.005, work)
    else:
        threading.Thread(target=work, daemon=True, name=name).start()


def after(seconds: float) -> Callable[[], bool]:
    """A `should_stop` that turns true this many seconds from now."""
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline


def backstop(
    seconds: float, used: Callable[[], float] = cpu_seconds, asleep: float = PATIENCE_SECONDS
) -> Callable[[], str]:
    """A limit that a busy machine does not bring nearer. Once past it, it says what was taken."""
    began, used_before = time.monotonic(), used()

    def overrun() -> str:
        spent, waited = used() - used_before, time.monotonic() - began
        if spent > seconds:
            return f"{seconds:.3g} seconds of CPU time"
        if waited > asleep + SLOWDOWN * spent:
            return f"{waited:.0f} seconds, nearly all of them asleep or waiting"
        return ""

    return overrun


def _halt(worker: threading.Thread, is_done: Callable[[], bool]) -> None:
    # Raise again and again, for a bare `except:` swallows one. A thread that sleeps inside C code
    # gets the exception when it wakes, so it is safe to walk away from.
    out_of_patience = after(1)
    while worker.is_alive() and not is_done() and not out_of_patience():
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(worker.ident or 0), ctypes.py_object(Stopped)
        )
        worker.join(0.002)


def _raise_system_exit(code: object = None) -> NoReturn:
    raise SystemExit(code)


_shadow_lock = threading.Lock()
_shadow_users = 0
_shadowed: list[tuple[dict[str, Any], str, object]] = []


@contextmanager
def _exit_shadowed() -> Iterator[None]:
    # In a kernel, `exit()` raises nothing and shuts the kernel down.
    global _shadow_users
    with _shadow_lock:
        _shadow_users += 1
        if _shadow_users == 1:
            for namespace in (vars(builtins), vars(sys.modules["__main__"])):
                for name in ("exit", "quit"):
                    if callable(namespace.get(name)):
                        _shadowed.append((namespace, name, namespace[name]))
                        namespace[name] = _raise_system_exit
    try:
        yield
    finally:
        with _shadow_lock:
            _shadow_users -= 1
            while _shadow_users == 0 and _shadowed:
                namespace, name, original = _shadowed.pop()
                if namespace.get(name) is _raise_system_exit:
                    namespace[name] = original
