"""Someone's code in a process of its own, where a stall, an exit or a crash costs only its owner.

This guards against accidents. It is no sandbox: the process has the rights of its parent.
"""

from __future__ import annotations

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import ModuleType
from typing import Any, TypeVar

from tictactoe.errors import Stopped, explain
from tictactoe.guard import after
from tictactoe.interrupts import interruptible_results

Item = TypeVar("Item")
Result = TypeVar("Result")

START_SECONDS = 180
PULSE_SECONDS = 1
MOST_MEMORY = 4 * 2**30
LARGEST_REPLY = 16 * 2**20

# A fork of a server that has done the imports starts in milliseconds.
_context: Any = multiprocessing.get_context("forkserver" if os.name == "posix" else "spawn")
_lock = threading.RLock()
_this_thread = threading.local()


class Failed(Exception):
    """The call gave no result. The message ends a sentence, as in "raised KeyError"."""


def preload(modules: list[str]) -> None:
    """Import these once for all the processes. It counts only before the first has started."""
    _context.set_forkserver_preload(modules)


class Isolated:
    """`kind(*arguments)`, made in a new process. Making it must run only code that we trust."""

    def __init__(self, kind: type, *arguments: Any, is_silent: bool = True) -> None:
        self._pipe, far_end = _context.Pipe()
        process = _context.Process(
            target=_serve, args=(far_end, kind, arguments, is_silent), daemon=True
        )
        with _lock, far_end:
            # Otherwise the new process would run the caller's script again.
            main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
            try:
                process.start()
            finally:
                sys.modules["__main__"] = main
        self._end = weakref.finalize(self, _end, process, self._pipe)
        # False once the process has ended, or while it owes an answer.
        self.is_ready = False
        try:
            self._reply(START_SECONDS, START_SECONDS)
        except Failed as failure:
            raise ChildProcessError(f"a worker could not start: it {failure}") from None

    def call(self, method: str, *arguments: Any, seconds: float, frozen: float = 0) -> Any:
        """The method's result, which travels as JSON.

        With `frozen`, it also fails once a single operation, such as 10**10**10, has held up the
        whole process for that many seconds.
        """
        self.is_ready = False
        with suppress(OSError):
            self._pipe.send((method, arguments))
        return self._reply(seconds, frozen or seconds)

    def _reply(self, seconds: float, frozen: float) -> Any:
        is_late, is_frozen = after(seconds), after(frozen)
        try:
            while True:
                if self._pipe.poll(min(seconds, 0.05)):
                    if reply := json.loads(self._pipe.recv_bytes(LARGEST_REPLY)):
                        break
                    is_frozen = after(frozen)
                elif getattr(_this_thread, "stop", None) and _this_thread.stop.is_set():
                    self.close()
                    raise Stopped
                elif is_late() or is_frozen():
                    self.close()
                    raise Failed(f"was stopped after {seconds if is_late() else frozen:.3g} s")
        except (EOFError, OSError, ValueError):
            self.close()
            raise Failed("ended Python") from None
        self.is_ready = True
        if "raised" in reply:
            raise Failed(f"raised {reply['raised']}")
        return reply["result"]

    def close(self) -> None:
        self.is_ready = False
        self._end()


def _end(process: Any, pipe: Any) -> None:
    with _lock:
        if os.name == "posix":
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.join()
        process.close()
        pipe.close()


def _serve(pipe: Any, kind: type, arguments: tuple[Any, ...], is_silent: bool) -> None:
    _detach(is_silent)
    sending = threading.Lock()

    def send(message: object) -> None:
        with sending:
            pipe.send_bytes(json.dumps(message).encode())

    def pulse() -> None:
        while True:
            time.sleep(PULSE_SECONDS)
            send({})

    threading.Thread(target=pulse, daemon=True).start()
    try:
        host = kind(*arguments)
    except Exception as error:
        return send({"raised": explain(error)})
    send({"result": None})
    while True:
        method, arguments = pipe.recv()
        try:
            send({"result": getattr(host, method)(*arguments)})
        except BaseException as error:
            send({"raised": explain(error)})


def _detach(is_silent: bool) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere if is_silent else 2, 2)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if sys.platform != "win32":
        import resource

        os.setsid()
        # However the parent ends, its pipe closes, and this kills all that was started from here.
        parent: Any = multiprocessing.parent_process()
        subprocess.Popen(["/bin/sh", "-c", "read _; kill -s KILL 0"], stdin=parent.sentinel)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int
) -> Iterator[Result]:
    """Like `map`, for work that waits on isolated processes. An error or Ctrl-C ends them all."""
    stop = threading.Event()
    pool = ThreadPoolExecutor(jobs, initializer=lambda: setattr(_this_thread, "stop", stop))
    try:
        with interruptible_results() as result_of:
            yield from map(result_of, [pool.submit(work, item) for item in items])
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
