"""Compiling a kernel once, with single processor instructions that numba has no name for."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import event
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic

# To numba, a numpy array and an unsigned 64-bit number. Its types are not mypy's.
Array = Any
Bits = Any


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


def _bit_count(_: Any, number: Any) -> Any:
    return number(number), lambda context, builder, signature, args: builder.ctpop(args[0])


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring `array[index]` from memory, and go on without waiting for it."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        address = builder.gep(context.make_array(array)(context, builder, args[0]).data, args[1:])
        flags = [ir.IntType(32)(flag) for flag in (0, 3, 1)]  # To read, to keep close, and data.
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in flags)])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, *flags])

    return types.void(array, index), emit


bit_count: Any = intrinsic(_bit_count)
prefetch: Any = intrinsic(_prefetch)
trailing_zeros: Any = numbers.trailing_zeros
