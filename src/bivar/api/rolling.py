"""`bivar.fit_rolling`."""

from collections.abc import Iterable
from typing import Any, Unpack

from bivar.api.many import indexed, request_of, require_aligned, result_frame
from bivar.api.settings import inference_of, time_unit
from bivar.core.errors import BivarError, quoted
from bivar.inputs.choose import find_column
from bivar.inputs.column import Column
from bivar.inputs.sequences import column_of
from bivar.inputs.sources import Reading, backend_of, chosen_names, optional_table, pairs_of
from bivar.inputs.spans import Window
from bivar.inputs.table import Table


def fit_rolling(
    x: Any = None,
    y: Any = None,
    *,
    window: Any,
    by: Any = None,
    time: Any = None,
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
    """Fit a line to the window that ends at each row. Gives a frame with the rows in their order.

    `window` is a number of rows, a span of time ("30d" or a timedelta), or "expanding". `time` is
    the column that a span is measured on, by default x where x is a time; it must not fall. With
    `by`, a window has rows of its own group only. A window with fewer than `min_n` complete pairs
    has no line: by default that is all its rows, or 2 for a span or an expanding window. The other
    arguments are those of `bivar.fit_groups`.

    >>> fit_rolling([1, 2, 3, 4, 5], [2, 5, 4, 9, 10], window=3)["slope"].to_list()
    [nan, nan, 1.0, 2.0, 3.0]
    """
    from bivar.engines.many.bounds import windows_of
    from bivar.engines.many.grouping import Grouping
    from bivar.engines.many.windows import window_results
    from bivar.inputs.keys import key_columns, key_names, require_rows

    inference, unit = inference_of(level, alternative, null_slope), time_unit(per)
    reach = Window.of(window)
    fewest = reach.rows or 2 if min_n is None else min_n
    request = request_of(statistics, inference, through_origin, divisor, fewest)
    if reach.rows and request.min_n > reach.rows:
        raise BivarError(f"min_n is {min_n:,}, but a window has {reach.rows:,} rows. Lower min_n.")
    table = optional_table(data, **reading)
    names = [] if by is None else key_names(table, by)
    time_name = find_column(table, time) if table and isinstance(time, str | int) else None
    if table is not None:
        x, y = _pair_names(table, x, y, weights, names, time_name)
    pairs = pairs_of(x, y, weights, table).per(unit)
    require_aligned(data, x, y, time, weights, by=by)
    source = indexed(x, data)
    keys = [] if by is None else key_columns(table, by)
    times: Column | None = None
    if table is not None and time_name not in (None, x):
        times = table.column(str(time_name))
    elif time_name or (time is None and pairs.x.clock):
        times = pairs.x
    elif time is not None:
        times = column_of(time, "time")
    elif reach.seconds and hasattr(source, "iloc") and source.index.dtype.kind in "Mm":
        times = column_of(source.index, "index")
    _require_times(times, reach, window)
    require_rows([*keys, *([] if times is None else [times])], len(pairs))
    windows = windows_of(pairs, reach, times, Grouping.of(keys) if keys else None)
    results = window_results(pairs, windows, request)
    shown = time_name or (x if times is pairs.x else None)
    if table is not None and shown and shown not in names:
        keys += key_columns(table, shown)
    frame = result_frame(keys, results, backend_of(table, x))
    if hasattr(frame, "index") and hasattr(source, "iloc"):
        frame.index = source.index
    return frame


def _pair_names(
    table: Table, x: Any, y: Any, weights: Any, keys: list[str], time: str | None
) -> tuple[str, str]:
    """The time column is x only where it is named so, or there is no other choice."""
    try:
        return chosen_names(table, x, y, weights, [*keys, time] if time else keys)[:2]
    except BivarError:
        return chosen_names(table, x, y, weights, keys)[:2]


def _require_times(times: Column | None, reach: Window, window: Any) -> None:
    if reach.seconds is None or (times is not None and (times.clock or not len(times))):
        return
    found = "no column of times was named" if times is None else f"{quoted(times.name)} has numbers"
    raise BivarError(
        f"The window {quoted(window)} is a span of time, but {found}. "
        "Name a column of dates, times or durations (time), or give a number of rows."
    )
