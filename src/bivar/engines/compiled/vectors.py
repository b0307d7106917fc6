"""More instructions on Lanes, and on addresses, for the kernels of groups and windows."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from bivar.engines.compiled.jit import helper
from bivar.engines.compiled.lanes import LANES, WIDTH, instruction, least, load


def picker(*places: int) -> Any:
    """A function of two Lanes that gives the lanes at these places; the second's start at 8."""
    order = ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), list(places))
    return instruction(LANES, lambda builder, a, b: builder.shuffle_vector(a, b, order))


def _built_in(name: str) -> Any:
    def emit(builder: Any, a: Any) -> Any:
        signature, full_name = ir.FunctionType(a.type, [a.type]), f"llvm.{name}.v{WIDTH}f64"
        function = cgutils.get_or_insert_function(builder.module, signature, full_name)
        return builder.call(function, [a])

    return instruction(LANES, emit)


size, root = _built_in("fabs"), _built_in("sqrt")
over = instruction(LANES, lambda builder, a, b: builder.fdiv(a, b))

# Helpers take an array as its address: numba would count references to it at every row.
address = instruction(types.CPointer(types.float64), lambda builder, data: data)
integer_address = instruction(types.CPointer(types.int64), lambda builder, data: data)

_evens, _odds = picker(*range(0, 16, 2)), picker(*range(1, 16, 2))

# Each two exchange runs of one, two or four lanes: one instruction or none, on any processor.
_low_ones, _high_ones = picker(0, 8, 2, 10, 4, 12, 6, 14), picker(1, 9, 3, 11, 5, 13, 7, 15)
_low_twos, _high_twos = picker(0, 1, 8, 9, 4, 5, 12, 13), picker(2, 3, 10, 11, 6, 7, 14, 15)
_low_fours, _high_fours = picker(0, 1, 2, 3, 8, 9, 10, 11), picker(4, 5, 6, 7, 12, 13, 14, 15)


@helper
def least_lane(lanes: Any) -> Any:
    """The least of the lanes, in every lane."""
    for _ in range(3):
        lanes = least(_evens(lanes, lanes), _odds(lanes, lanes))
    return lanes


@helper
def transposed(square: Any) -> Any:
    """Eight Lanes with their rows and columns exchanged."""
    a, b, c, d, e, f, g, h = square
    a, b, c, d = _low_ones(a, b), _high_ones(a, b), _low_ones(c, d), _high_ones(c, d)
    e, f, g, h = _low_ones(e, f), _high_ones(e, f), _low_ones(g, h), _high_ones(g, h)
    a, b, c, d = _low_twos(a, c), _low_twos(b, d), _high_twos(a, c), _high_twos(b, d)
    e, f, g, h = _low_twos(e, g), _low_twos(f, h), _high_twos(e, g), _high_twos(f, h)
    return (
        _low_fours(a, e), _low_fours(b, f), _low_fours(c, g), _low_fours(d, h),
        _high_fours(a, e), _high_fours(b, f), _high_fours(c, g), _high_fours(d, h),
    )  # fmt: skip


@helper
def across(floats: Any, at: int, stride: int) -> Any:
    """Eight runs of eight floats, a stride apart, as Lanes with a run in each lane."""
    return transposed((
        load(floats, at), load(floats, at + stride), load(floats, at + 2 * stride),
        load(floats, at + 3 * stride), load(floats, at + 4 * stride), load(floats, at + 5 * stride),
        load(floats, at + 6 * stride), load(floats, at + 7 * stride),
    ))  # fmt: skip
