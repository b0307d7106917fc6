"""How the sums and the moments of many fits lie in arrays."""

from collections.abc import Callable

import numpy as np

from bivar.core.arithmetic import Array

# A fit's *state* is three runs of eight floats. HIGH + LOW are the sums of w, wu, wv, wu², wuv
# and wv², the pairs used and the rows seen, where u and v are x and y less a point near the
# fit's own. ANCHOR is that point, with the low parts of long integers, and then further sums of
# squares, such as those about other anchors before a merge, which the bound on rounding needs.
HIGH, LOW, ANCHOR, STATE = 0, 8, 16, 24
USED, SEEN = 6, 7

# A *block* has a column for each fit, and these rows.
N, ROWS, STATUS, WEIGHT, MEAN_X, MEAN_Y, INTERCEPT = range(7)
CENTRED, UNCENTRED, BLOCK_HEIGHT = 7, 12, 17  # Each of the first two starts these five rows:
SXX, SXY, SYY, RESIDUAL, EXCESS = range(5)  # EXCESS is Sxy − null slope × Sxx.

STATUSES = ("ok", "too_few_pairs", "constant_x")
OK, TOO_FEW, CONSTANT_X, DOUBTFUL = range(4)

TOLERANCE = 2e-13  # A moment whose error may be a larger share of it is in doubt.

BLOCK_FITS = 2**16  # Few enough to stay in the cache, and enough to outweigh Python's own time.


def new_states(count: int) -> Array:
    """The states of so many fits of no rows."""
    return aligned(count * STATE, np.zeros).reshape(count, STATE)


def new_block(count: int) -> Array:
    """Room for so many fits, and for the kernel to finish its last eight."""
    width = count // 8 * 8 + 24
    return aligned(BLOCK_HEIGHT * width).reshape(BLOCK_HEIGHT, width)


def even_room(length: int, count: int) -> int:
    """Count the floats in which the kernel of even windows works: 64 fits, then x and y."""
    return 64 * BLOCK_HEIGHT + 2 * (count + 8 * length)


def aligned(count: int, make: Callable[[int], Array] = np.empty) -> Array:
    """So many floats, from the start of a cache line."""
    floats = make(count + 7)
    return floats[-floats.ctypes.data % 64 // 8 :][:count]
