"""From a caller's data to Sums, and back to the rows for the methods that need them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import field, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import numpy as np

from bivar.analysis.transforms import find_scale, transform_column
from bivar.api.settings import require_times, time_unit
from bivar.api.weights import Weights, weigh_rows
from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError, quoted, require_choice
from bivar.core.inference import Inference
from bivar.core.line import Line
from bivar.core.notes import Note, Option
from bivar.core.scale import TRANSFORMS, Scale
from bivar.core.structs import struct
from bivar.core.sums import Sums
from bivar.core.variables import YEARS_PER, Variable
from bivar.core.weighting import FORMULAS, WeightKind
from bivar.engines.summing import EXACT_ROWS, sum_pairs
from bivar.inputs.exact_numbers import is_many
from bivar.inputs.pairs import Pairs
from bivar.inputs.sources import (
    Reading,
    choose_backend,
    choose_names,
    open_optional_table,
    sort_arguments,
)
from bivar.inputs.table import Table

_CHANGED = "The data have changed since they were fitted. Fit them again."
_CALENDAR_YEARS = 1000, 2500


@struct
class Source:
    """What was fitted. The sums are on the fitted scales; the rows are as the user gave them.

    `pairs` refer to the caller's own arrays, or are None where only sums are at hand. Of a file
    that was streamed they are a sample, and `load` reads the whole.
    """

    sums: Sums
    x: Variable
    y: Variable
    pairs: Pairs | None = None
    notes: Sequence[Note] = ()
    backend: Any = "polars"  # The kind of frame that tables come back as.
    weighting: WeightKind = None
    transformed: tuple[Scale, Scale] | None = None
    load: Callable[[], Pairs] | None = None
    left_out: Pairs | None = None
    left_out_rows: Sequence[int] = ()
    row_word: str = "row"  # What those are the numbers of.
    sigmas: Mapping[str, Array] = field(default_factory=dict)  # By axis, for each complete row.
    swapped: bool = False  # Whether x and y are the user's y and x.
    copied: list[bytes] | None = None  # A few rows as they were, which is quicker than their sums.

    @cached_property
    def scales(self) -> tuple[Scale, Scale]:
        """Those of x and of y."""
        if self.transformed:
            return self.transformed
        assert self.sums.x_range
        assert self.sums.y_range
        (left, right), (bottom, top) = self.sums.x_range, self.sums.y_range
        x = Scale(self.x, Fraction(left), Fraction(right))
        return x, Scale(self.y, Fraction(bottom), Fraction(top))

    @property
    def fitted_variables(self) -> tuple[Variable, Variable]:
        """The variables that the sums are of."""
        if self.transformed:
            return self.transformed[0].fitted, self.transformed[1].fitted
        return self.x, self.y

    @property
    def warnings(self) -> list[Note]:
        """What a transform of y does to the meaning of predictions and of weights."""
        if not (self.transformed and self.transformed[1].transform):
            return []
        name, fitted = self.y.name, self.fitted_variables[1].name
        median = f"The fit is to {fitted}, so a prediction is the median of {name}, not its mean."
        notes = [Note("median", median)]
        if self.sums.weighted and self.weighting != "sigma":
            weights = f"The weights are taken as inverse variances of {fitted}, not of {name}."
            notes.append(Note("weights_of_log", weights))
        return notes

    def fit_line(
        self, inference: Inference, through_origin: bool = False, divisor: str = "n-1"
    ) -> Line:
        """Return the least-squares line on the fitted scales."""
        x, y = self.fitted_variables
        return Line.of(self.sums, x, y, inference, through_origin, divisor, self.weighting)

    def read_pairs(self, whole: bool = False, fresh: bool = False) -> Pairs:
        """Return the complete rows, provided that they have not changed since they were fitted.

        Of a streamed file they are a sample, unless `whole`. `fresh` rows have only just been read.
        """
        if self.pairs is None:
            raise BivarError(
                "This needs the rows, and only their sums are at hand. Fit rows that are in memory "
                "or in a file.",
                code="no_rows",
            )
        pairs = self.load() if whole and self.load else self.pairs
        if pairs is self.pairs and (fresh or pairs.from_file or self._match_copy(pairs)):
            return pairs.complete() if self.sums.dropped else pairs.take(slice(None))
        try:
            if replace(sum_pairs(self.transform(pairs)), n=self.sums.n).agrees_with(self.sums):
                return pairs.complete()
        except BivarError:
            pass  # They could be summed before.
        raise BivarError(_CHANGED)

    def _match_copy(self, pairs: Pairs) -> bool:
        return self.copied is not None and self.copied == pairs.copy_bytes()

    def transform(self, pairs: Pairs) -> Pairs:
        """Return rows on the fitted scales."""
        if not self.transformed:
            return pairs
        x, y = self.transformed
        return replace(pairs, x=transform_column(pairs.x, x), y=transform_column(pairs.y, y))

    def swap(self) -> "Source":
        """Return the same with x and y in each other's place."""
        if self.weighting in ("sigma", *FORMULAS):
            raise BivarError(
                "These weights describe the error in y, so they do not suit the regression of x "
                "on y. To find x from a reading of y, use inverse prediction."
            )
        return replace(
            self,
            swapped=not self.swapped,
            copied=None,
            sums=self.sums.swapped(),
            x=self.y,
            y=self.x,
            pairs=self.pairs and self.pairs.swapped(),
            transformed=self.transformed and self.transformed[::-1],
            load=self.load and partial(_load_swapped, self.load),
            left_out=self.left_out and self.left_out.swapped(),
        )


def read_source(
    x: Any,
    y: Any,
    data: Any,
    reading: Reading,
    *,
    per: str | None = None,
    leave_out: Iterable[int] = (),
    names: Sequence[str] | None = None,
    weights: Any = None,
    counts: Any = None,
    sigma_x: Any = None,
    sigma_y: Any = None,
    transform_x: str | None = None,
    transform_y: str | None = None,
) -> Source:
    """Read and sum any input. The keywords are those of `bivar.fit`, and York's `sigma_x`."""
    x, y, data = sort_arguments(x, y, data)
    unit, table = time_unit(per), open_optional_table(data, **reading)
    rows: list[Any] = list(leave_out) if is_many(leave_out) else [leave_out]
    transforms = _check_transforms(transform_x, transform_y)
    weighing = Weights.of(table, weights, counts, sigma_x, sigma_y)
    backend = choose_backend(table, x)
    per_years = unit if unit in YEARS_PER else None
    prepared = rows or any(transforms) or per_years or not weighing.are_plain
    if table is not None and table.large and not prepared and weighing.are_named:
        source = _stream(table, choose_names(table, x, y, weights), unit, names)
    else:
        pairs = _rename(weighing.read_pairs(x, y, table).per(unit), names)
        if prepared:
            source = _prepare(pairs, backend, weighing, table, rows, transforms, per_years)
        else:
            source = Source(
                sum_pairs(pairs), pairs.x.variable, pairs.y.variable, pairs, pairs.decisions,
                backend, copied=_copy_few(pairs),
            )  # fmt: skip
    if per is not None and source.sums.n:
        if transform_x and not (source.x.clock or source.y.clock):
            raise BivarError(Option("per", per), " does not go with a transformed x. Leave it out.")
        require_times(per, source.x if transform_x else source.fitted_variables[0], source.y)
    return source


def _stream(
    table: Table, columns: tuple[str, str, str | None], unit: str, names: Sequence[str] | None
) -> Source:
    from bivar.engines.streaming import sum_batches

    sums, x, y, sample = sum_batches(table, columns, unit)
    notes = table.decisions([name for name in columns if name])
    if names is not None:
        x_name, y_name = _check_names(names)
        x, y = replace(x, name=x_name), replace(y, name=y_name)
    if sample is None:
        return Source(sums, x, y, None, notes, table.backend)
    load = partial(_load, table, columns, unit, names)
    return Source(sums, x, y, _rename(sample, names), notes, table.backend, load=load)


def _prepare(
    given: Pairs,
    backend: Any,
    weighing: Weights,
    table: Table | None,
    leave_out: Sequence[int],
    transforms: tuple[str | None, str | None],
    per: str | None,
) -> Source:
    """Set rows aside, transform and weigh the rest, and sum them."""
    sigma_x = weighing.read_sigma_x(given, table)
    usable = weighing.find_usable(given, sigma_x)
    marked = given.marked(leave_out) & usable if leave_out else None
    kept = usable if marked is None else usable & ~marked
    pairs = given if kept.all() else given.take(kept)
    dropped = len(given) - int(np.count_nonzero(usable))
    source = Source(
        Sums(dropped=dropped), pairs.x.variable, pairs.y.variable, pairs, given.decisions, backend
    )
    if not len(pairs):
        return source
    if any(transforms) or per:
        x = find_scale(pairs.x, transforms[0], pairs.place)
        if per and not (x.transform or x.variable.clock) and _are_years(x):
            x = replace(x, per=per)
        source = replace(source, transformed=(x, find_scale(pairs.y, transforms[1], pairs.place)))
    sigmas = {} if sigma_x is None else {"x": sigma_x.take(kept).floats()}
    if weighing.kind == "sigma" and pairs.weights:
        sigmas["y"] = pairs.weights.floats()
    pairs = weigh_rows(pairs, weighing.kind, transforms[1])
    sums = replace(sum_pairs(source.transform(pairs)), dropped=dropped)
    if weighing.kind == "counts":
        sums = replace(sums, n=int(sums.weight), weighted=False)
    left_out = None if marked is None else given.take(marked) or None
    return replace(
        source, sums=sums, pairs=pairs, weighting=weighing.kind, sigmas=sigmas, left_out=left_out,
        left_out_rows=[] if left_out is None else list(map(int, left_out.numbers)),
        row_word=given.row_word, copied=_copy_few(pairs),
    )  # fmt: skip


def _copy_few(pairs: Pairs) -> list[bytes] | None:
    if pairs.from_file or len(pairs) > EXACT_ROWS:  # A file's rows are ours, and cannot change.
        return None
    return pairs.copy_bytes()


def _are_years(scale: Scale) -> bool:
    return _CALENDAR_YEARS[0] <= scale.low and scale.high <= _CALENDAR_YEARS[1]


def _check_transforms(x: str | None, y: str | None) -> tuple[str | None, str | None]:
    if x is not None:
        require_choice(Option("transform_x"), x, TRANSFORMS)
    if y is not None:
        require_choice(Option("transform_y"), y, TRANSFORMS)
    return x, y


def _check_names(names: Any) -> Sequence[str]:
    is_pair = isinstance(names, list | tuple) and len(names) == 2
    if not is_pair or not all(isinstance(one, str) and one.strip() for one in names):
        raise BivarError(Option("names"), f" is {quoted(names)}. Give two names: x's, then y's.")
    return list(names)


def _rename(pairs: Pairs, names: Sequence[str] | None) -> Pairs:
    if names is None:
        return pairs
    x, y = _check_names(names)
    return replace(pairs, x=replace(pairs.x, name=x), y=replace(pairs.y, name=y))


def _load(
    table: Table, columns: tuple[str, str, str | None], unit: str, names: Sequence[str] | None
) -> Pairs:
    return _rename(table.pairs(*columns).per(unit), names)


def _load_swapped(load: Callable[[], Pairs]) -> Pairs:
    return load().swapped()
