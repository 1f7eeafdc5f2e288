"""Single processor instructions that numba has no name for."""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba import types
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic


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
