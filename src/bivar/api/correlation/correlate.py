"""`bivar.correlate`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, Unpack

from bivar.analysis.correlation.pair import Settings, correlate_rows, correlate_sums
from bivar.analysis.correlation.resampling import check_resamples
from bivar.analysis.ranks import rank_values
from bivar.analysis.rows import Rows
from bivar.api.many.results import require_aligned
from bivar.api.settings import make_inference
from bivar.api.source import Source, read_source
from bivar.core.correlation import METHODS, Coefficient, Method
from bivar.core.errors import BivarError, quoted, require_choice
from bivar.core.inference import LEVEL, Alternative, Inference, Interval
from bivar.core.line import Line
from bivar.core.notes import Option
from bivar.core.sums import Sums
from bivar.engines.summing import sum_pairs
from bivar.inputs.choose import find_column
from bivar.inputs.column import Column
from bivar.inputs.exact_numbers import is_many
from bivar.inputs.pairs import Pairs
from bivar.inputs.sequences import make_column
from bivar.inputs.sources import (
    Reading,
    choose_names,
    make_pairs,
    open_optional_table,
    sort_arguments,
)
from bivar.inputs.table import Table
from bivar.show import apa_correlation, correlation, summary
from bivar.show.blocks import Sentence
from bivar.show.charts.axis import Axis
from bivar.show.charts.correlation import draw_correlation
from bivar.show.charts.options import Drawn, StyleOptions, restyle
from bivar.show.charts.points import Points
from bivar.show.document import Displayable, Document
from bivar.show.numbers import DEFAULT_DIGITS

if TYPE_CHECKING:
    from bivar.analysis.checks import Checks


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Correlation(Coefficient, Displayable):
    """A correlation. It prints as a summary, with whatever the checks flag.

    Attributes
    ----------
    r, r_interval, p_value
        The coefficient, whatever the method. With a control they are the partial correlation's.
    test, statistic, df
        Where the p-value is from: "t", "normal" or "exact".
    n, dropped, ties
        The pairs used, the rows dropped, and how many values of x and of y share a rank.
    plain : Correlation or None
        That of the same rows without the control.
    permutation_p_value, bootstrap_interval
        If they were asked for.
    notes, warnings
        What the reader decided about a file, and why a quantity is undefined.
    """

    _read_pairs: Callable[[], Pairs]
    _sums: Sums | None = None  # Of all the rows, where the pairs are a sample.
    _has_rows: bool = True
    _control: Column | None = None
    _left_out: Pairs | None = None

    @property
    def left_out(self) -> list[int]:
        """The rows that were set aside by choice."""
        return [] if self._left_out is None else list(map(int, self._left_out.numbers))

    def to_dict(self) -> dict[str, Any]:
        """Return every quantity as JSON values, with None for what is undefined."""
        return super().to_dict() | {"left_out": self.left_out}

    def summary(self) -> Document:
        """Return the coefficient, what it means, its test, and any flags."""
        source = summary.provenance(self.n, self.dropped, self.notes)
        flags = self.checks().blocks() if self._has_rows else []
        aside = summary.left_out_by_choice(self._left_out)
        return Document([*correlation.write_summary(self), *aside, *source, *flags])

    def checks(self, *, series: bool | None = None) -> "Checks":
        """Look for a bend, unequal spread, influential rows and serial correlation.

        Ranks are checked for the last alone. `series` says whether the rows are in time order.
        """
        from bivar.analysis.checks.correlation import check_correlation

        rows = _fit_rows(self._read_shown_pairs(), self._sums)
        return check_correlation(rows, self.method != "pearson", series)

    def apa(self) -> Document:
        """Return the result as a sentence in APA style, 7th edition."""
        faults = [check.name for check in self.checks().flagged] if self._has_rows else []
        sentence = Sentence(apa_correlation.write_sentence(self, faults))
        aside = summary.left_out_by_choice(self._left_out)
        return Document([sentence, *aside, *summary.write_notes(self.notes)])

    def steps(
        self, *, course: str | None = None, carry: int | None = None, digits: int | None = None
    ) -> Document:
        """Return the working of Pearson's or Spearman's coefficient, with its test.

        The options are those of `Fit.steps`.
        """
        from bivar.teach.working.correlation import write_correlation_steps

        if self._control is not None or len(pairs := self._read_pairs()) < self.n:
            raise BivarError("The working is shown for two variables whose rows are in memory.")
        blocks = write_correlation_steps(
            pairs, self.method, self.inference, course=course, carry=carry, digits=digits
        )
        return Document([*blocks, *summary.write_notes(self.notes)], digits or DEFAULT_DIGITS)

    def table(self) -> Any:
        """Return a Polars frame of one row; with a control, the plain correlation's follows it."""
        import polars

        return polars.DataFrame([_list_values(found) for found in (self, self.plain) if found])

    def plot(self, **options: Unpack[StyleOptions]) -> Drawn:
        """Draw the points; with a control, what is left of x and y (or their ranks) beside it.

        The options are `title`, `x_label`, `y_label`, `size`, `dpi` and `ax`, as for `Model.plot`.
        """
        points = Points(self._read_shown_pairs())
        axes = Axis.around(points.x_variable, points.x), Axis.around(points.y_variable, points.y)
        return restyle(draw_correlation(self, points.x, points.y, axes), options)

    def _read_shown_pairs(self) -> Pairs:
        """Return the pairs, less their lines in any control."""
        pairs = self._read_pairs()
        if self._control is None:
            return pairs
        columns = [self._control, pairs.x, pairs.y]
        if self.method != "pearson":
            ranks = [rank_values(one.sort_keys()).doubled / 2 for one in columns]
            columns = list(map(Column, (f"rank of {one.name}" for one in columns), ranks))
        z, *others = columns
        x, y = (
            Column(f"{one.name}, less its line in {z.name}", _fit_rows(Pairs(z, one)).residuals)
            for one in others
        )
        return replace(pairs, x=x, y=y)


def correlate(
    x: Any = None,
    y: Any = None,
    *,
    data: Any = None,
    method: Method = "pearson",
    control: Any = None,
    leave_out: Iterable[int] = (),
    level: float = LEVEL,
    alpha: float | None = None,
    alternative: Alternative = "two-sided",
    exact: bool = True,
    permutations: int | None = None,
    bootstrap: int | None = None,
    seed: int = 0,
    **reading: Unpack[Reading],
) -> Correlation:
    """Measure the correlation of two variables, with its interval and test.

    Parameters
    ----------
    x, y, data, **reading
        Two sequences; or a frame or a file, and its columns. They are as for `bivar.fit`.
    method
        "pearson", "spearman" or "kendall".
    control
        A third variable, for the partial correlation.
    leave_out
        Rows to set aside: lines of a text file, else rows from 1.
    level, alpha
        The level of the intervals; or that of the test, which is 1 less it.
    alternative
        "two-sided", "less" or "greater". Intervals are two-sided whatever it is.
    exact
        Whether a small sample of ranks has an exact p-value.
    permutations, bootstrap, seed
        Numbers of resamples, for a test and an interval that assume no normal data.

    Returns
    -------
    Correlation

    Examples
    --------
    >>> ranks = correlate([1, 2, 3, 4], [3, 7, 8, 20], method="spearman")
    >>> ranks.r, ranks.p_value
    (1.0, 0.08333333333333333)
    """
    if method not in METHODS:
        require_choice(Option("method"), method, METHODS)
    if not isinstance(seed, int | Integral) or seed < 0:
        raise BivarError(Option("seed"), f" is {quoted(seed)}; give a whole number, 0 or more.")
    counts = check_resamples("permutations", permutations), check_resamples("bootstrap", bootstrap)
    inference = make_inference(level, alternative, alpha=alpha)
    settings = Settings(method, inference, exact, *counts, int(seed))
    if method == "kendall" and control is not None and settings.permutations:
        raise BivarError("A partial tau has no permutation test. Use Spearman's, or the bootstrap.")
    x, y, data = sort_arguments(x, y, data)
    table = open_optional_table(data, **reading)
    aside: list[Any] = list(leave_out) if is_many(leave_out) else [leave_out]
    needs_rows = settings.needs_rows or control is not None or aside
    if table is not None and table.large and not needs_rows:
        return _correlate_stream(read_source(x, y, table, {}), inference)
    if control is not None:
        require_aligned(data, x, y, control)
    given, third = _read_variables(x, y, control, table)
    if third is not None:
        replace(given, x=third)  # Refuses a control of another length.
    left_out = None
    if aside:
        marked = given.marked(aside) & given.usable()  # The incomplete count as dropped.
        given, left_out = given.take(~marked), given.take(marked) or None
        third = third and third.take(~marked)
    if third is None:
        pairs = given.complete()
    else:
        kept = given.usable() & replace(given, x=third).usable()
        pairs, third = given.take(kept), third.take(kept)
        pairs = replace(pairs, notes=(*pairs.notes, *third.notes))
    sums = sum_pairs(pairs) if method == "pearson" else None
    held: dict[str, Any] = {"dropped": len(given) - len(pairs), "notes": pairs.decisions}
    held["_left_out"] = left_out
    values = correlate_rows(pairs, held["dropped"], sums, third, settings)
    read = _hold(pairs, sums)
    if plain := values.pop("plain", None):
        values["plain"] = Correlation(**plain, **held, _read_pairs=read)
    return Correlation(**values, **held, _read_pairs=read, _control=third)


def _correlate_stream(source: Source, inference: Inference) -> Correlation:
    sums = source.sums
    return Correlation(
        **correlate_sums(sums, source.x, source.y, inference), dropped=sums.dropped,
        notes=list(source.notes), _read_pairs=source.read_pairs, _sums=sums,
        _has_rows=source.pairs is not None,
    )  # fmt: skip


def _hold(pairs: Pairs, sums: Sums | None) -> Callable[[], Pairs]:
    """The caller may change the arrays later. Sums would show it; without them, keep a copy."""
    if sums is not None:
        return Source(sums, pairs.x.variable, pairs.y.variable, pairs).read_pairs
    copied = replace(pairs, x=pairs.x.copy(), y=pairs.y.copy())
    return lambda: copied


def _read_variables(
    x: Any, y: Any, control: Any, table: Table | None
) -> tuple[Pairs, Column | None]:
    if table is None or not isinstance(control, str | int):
        third = None if control is None else make_column(control, "control").per("day")
        return make_pairs(x, y, None, table).per("day"), third
    name = find_column(table, control)
    x_name, y_name, _ = choose_names(table, x, y, None, [name])
    pairs = table.pairs(x_name, y_name).per("day")
    try:
        return pairs, table.column(name).per("day")
    except BivarError as error:
        if name in table.numeric_names():
            raise
        remedy = " A control holds numbers; to allow for groups, compare their lines with "
        raise BivarError(*error.note.parts, remedy, Option("by"), ".") from None


def _fit_rows(pairs: Pairs, sums: Sums | None = None) -> Rows:
    line = Line.of(sums or sum_pairs(pairs), pairs.x.variable, pairs.y.variable, Inference())
    return Rows(line, pairs)


def _list_values(found: Coefficient) -> dict[str, Any]:
    names = (
        "x_name", "y_name", "control_name", "method", "n", "dropped", "r", "r_interval", "p_value",
        "test", "permutation_p_value", "bootstrap_interval",
    )  # fmt: skip
    row: dict[str, Any] = {}
    for name in names:
        if isinstance(value := getattr(found, name), Interval):
            row |= {f"{name}_low": value.low, f"{name}_high": value.high}
        elif value is not None:
            row[name] = value
    return row
