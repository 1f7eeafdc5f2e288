"""Compiling a kernel once, and saying so when it will take a moment."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numba
from numba.core import event


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Without the GIL, so that a notebook's widgets answer while it runs."""
    compile_with = partial(numba.njit, function, nogil=True, error_model="numpy", **options)
    try:
        return compile_with(cache=True)
    except RuntimeError:  # No folder can be written, so each process compiles it afresh.
        return compile_with()


def helper(function: Callable[..., Any], **options: Any) -> Any:
    """A kernel's helper. It must be in the kernel's file, for the cache watches only that one."""
    return numba.njit(error_model="numpy", **options)(function)


# For code that makes no arrays. Counting references to them would take much of a recursion's time.
bare_kernel, bare_helper = partial(kernel, _nrt=False), partial(helper, _nrt=False)


class _Notice(event.Listener):
    def __init__(self, what: str) -> None:
        self.what = what

    def on_start(self, _: object) -> None:
        # In a notebook it would make the outputs differ from run to run. Lesson 10 says it instead.
        if self.what and "ipykernel" not in sys.modules:
            print(f"Compiling {self.what}. This takes a few seconds, once.", file=sys.stderr)
        self.what = ""

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def announcing(what: str) -> Iterator[None]:
    with event.install_listener("numba:compile", _Notice(what)):
        yield
