"""A column, taken to the scale on which it is fitted."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from bivar.core.arithmetic import Array, quotient
from bivar.core.errors import BivarError, quoted
from bivar.core.scale import TRANSFORMS, Scale
from bivar.core.variables import YEARS_PER
from bivar.engines.exact import whole_multiples
from bivar.engines.threads import in_parallel, pieces
from bivar.inputs.column import Column

_PIECE_ROWS = 2**16


def find_scale(column: Column, transform: str | None, place: Callable[[int], str]) -> Scale:
    """Return the scale of a column that has no gaps, or name the value that has no place on it."""
    values = column.values[:]
    low, high = column.take(np.array([values.argmin(), values.argmax()])).exact()
    scale = Scale(column.variable, low, high, transform)
    if transform is None:
        return scale
    name, rule = quoted(column.name), TRANSFORMS[transform]
    if column.clock and column.clock.kind != "duration":
        raise BivarError(
            f"{name} holds dates, which have no true 0 and so no {rule.noun}. Give the time since "
            "a start of your choice, or fit it as it is."
        )
    if low <= 0 and not scale.allows(np.array([_sign(low), _sign(high)])).all():
        outside = np.flatnonzero(~replace(scale, low=Fraction(0)).allows(np.sign(values)))
        value = column.take(outside[:1]).floats()[0]
        more = f", and out of range in {len(outside) - 1:,} more" if len(outside) > 1 else ""
        raise BivarError(
            f"{name} is {value:.15g} at {place(outside[0])}{more}. Its {rule.noun} is fitted, so "
            f"every value must be {rule.needs}. Correct it, or use another form."
        )
    return scale


def transform_column(column: Column, scale: Scale) -> Column:
    """Return a column on a scale. Its values must have a place there, or be missing."""
    if scale.per:
        return replace(column, unit=column.unit / YEARS_PER[scale.per])
    if scale.transform is None:
        return column
    rule, name = TRANSFORMS[scale.transform], scale.fitted.name
    if not scale.is_narrow:
        return Column(name, _transform_floats(column, scale))
    with np.errstate(all="ignore"):
        # Each is the exact sum of the lowest value's transform and its own change from that.
        low, offsets = quotient(scale.low), column.floats(scale.low)
        changes = rule.change(low, offsets)
        far = ~(abs(offsets) < abs(low) / 2)
        changes[far] = _transform_floats(column.take(far), scale) - rule.forward(np.array(low))
    missing = np.isnan(changes)
    (start, *wholes), unit = whole_multiples(
        np.append(rule.forward(np.array([low])), np.where(missing, 0, changes))
    )
    return Column(name, np.array(wholes, object) + start, missing if missing.any() else None, unit)


def _transform_floats(column: Column, scale: Scale) -> Array:
    assert scale.transform
    rule = TRANSFORMS[scale.transform]
    values, places = column.floats(), np.empty(len(column))

    def transform(rows: slice) -> None:
        with np.errstate(all="ignore"):
            rule.forward(values[rows], out=places[rows])

    in_parallel(transform, pieces(0, len(values), _PIECE_ROWS))
    if any(map(math.isinf, scale.fitted_ends)):
        raise BivarError(
            f"The {rule.noun} of {quoted(column.name)} is beyond a float's range. Rescale it."
        )
    return places


def _sign(value: Fraction) -> int:
    return (value > 0) - (value < 0)
