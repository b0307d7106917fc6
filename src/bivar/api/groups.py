"""`bivar.fit_groups`."""

from collections.abc import Iterable
from typing import Any, Unpack

from bivar.api.many import request_of, require_aligned, result_frame
from bivar.api.settings import inference_of, time_unit
from bivar.core.errors import BivarError
from bivar.inputs.sources import Reading, backend_of, chosen_names, optional_table, pairs_of


def fit_groups(
    x: Any = None,
    y: Any = None,
    *,
    by: Any,
    data: Any = None,
    statistics: str | Iterable[str] | None = None,
    min_n: int | None = None,
    weights: Any = None,
    through_origin: bool = False,
    level: float = 0.95,
    alternative: str = "two-sided",
    null_slope: Any = 0,
    per: str = "day",
    divisor: str = "n-1",
    **reading: Unpack[Reading],
) -> Any:
    """Fit a line to each group of rows. Gives a frame with a row for each, sorted by key.

    `by` is a column's name, a list of names, or a label for each row; a missing label is a group
    too. `statistics` names the quantities to compute, by default all. A group with no line, or
    with fewer than `min_n` pairs, has NaN for them and the reason in `status`. The other arguments
    are those of `bivar.fit`.

    >>> table = fit_groups([1, 2, 3, 1], [2, 4, 7, 5], by=list("aaab"), statistics=["slope"])
    >>> table.rows()
    [('a', 2.5, 'ok'), ('b', nan, 'too_few_pairs')]
    """
    from bivar.engines.many.grouping import Grouping
    from bivar.engines.many.groups import group_results
    from bivar.engines.many.parted_groups import Source, parted_results
    from bivar.inputs.keys import key_columns, key_names, require_rows

    inference, unit = inference_of(level, alternative, null_slope), time_unit(per)
    fewest = 2 if min_n is None else min_n
    request = request_of(statistics, inference, through_origin, divisor, fewest)
    table = optional_table(data, **reading)
    names = key_names(table, by)
    if table is not None:
        x, y, weights_name = chosen_names(table, x, y, weights, names)
    if table is not None and table.large:
        if not names or (weights is not None and weights_name is None):
            raise BivarError(
                "This table is read in parts, so by and weights must name its columns."
            )
        labels, results = parted_results(table, Source(x, y, weights_name, names, unit), request)
    else:
        require_aligned(data, x, y, weights, by=by)
        pairs, keys = pairs_of(x, y, weights, table).per(unit), key_columns(table, by)
        require_rows(keys, len(pairs))
        labels, results = group_results(pairs, Grouping.of(keys), request)
    return result_frame(list(labels.iter_columns()), results, backend_of(table, x))
