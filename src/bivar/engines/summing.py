"""Pairs to Sums, by whichever engine suits their size."""

from dataclasses import replace

from bivar.core.sums import Sums
from bivar.engines.exact import exact_sums
from bivar.inputs.pairs import Pairs

EXACT_ROWS = 4096
EXACT_FILE_ROWS = 1_000_000  # A file is fitted once, and loading the compiler would cost more.


def sums_of(pairs: Pairs) -> Sums:
    """The sums of the usable rows."""
    if len(pairs) <= (EXACT_FILE_ROWS if pairs.from_file else EXACT_ROWS):
        sums = exact_sums(pairs)
    else:
        from bivar.engines.kernel import kernel_sums

        sums = kernel_sums(pairs)
    if pairs.weights is None:
        return sums.scaled(pairs.x.unit, pairs.y.unit)
    return replace(sums.scaled(pairs.x.unit, pairs.y.unit, pairs.weights.unit), weighted=True)
