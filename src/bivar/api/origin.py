"""Where a fit's rows came from, for the methods that need them again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bivar.core.errors import BivarError
from bivar.core.sums import Sums
from bivar.engines.summing import sums_of
from bivar.inputs.pairs import Pairs


@dataclass(frozen=True, eq=False)
class Origin:
    """`pairs` refer to the caller's own arrays, or are None where only sums were given."""

    pairs: Pairs | None = None
    backend: Any = "polars"  # The kind of frame that tables come back as.
    files: Sequence[str] = ()

    @property
    def reading(self) -> list[str]:
        """How a file was read, where that was not obvious."""
        if self.pairs is None:
            return []
        return [*self.pairs.notes, *(note for one in self.pairs.columns for note in one.notes)]

    def swapped(self) -> "Origin":
        """The same rows with x and y in each other's place."""
        return self if self.pairs is None else replace(self, pairs=self.pairs.swapped())

    def complete_pairs(self, fitted: Sums) -> Pairs:
        """The rows that were fitted, provided that they still give the same sums."""
        if self.pairs is None:
            raise BivarError(
                "This needs the rows, and the fit was made from sums alone. "
                "Call bivar.fit(x, y) on the rows."
            )
        if not self.pairs.from_file and not _gives(self.pairs, fitted):
            raise BivarError("The data have changed since they were fitted. Fit them again.")
        return self.pairs.complete()


def _gives(pairs: Pairs, sums: Sums) -> bool:
    try:
        return sums_of(pairs) == sums
    except BivarError:
        return False
