"""`bivar.compare_groups`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Unpack

from bivar.analysis.group_sums import TooManyGroupsError, sum_groups, sum_streamed_groups
from bivar.analysis.robust_slopes import retest_slopes
from bivar.analysis.rows import Rows
from bivar.api.many.grouped import GroupedInput
from bivar.api.models.figures import plot_chart
from bivar.api.models.fitted import Fit, fit_source
from bivar.api.settings import make_inference
from bivar.api.source import Source
from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError
from bivar.core.inference import LEVEL, Alternative, Inference
from bivar.core.line import Errors
from bivar.core.moments import Moments
from bivar.core.notes import Note
from bivar.core.records import json_value
from bivar.core.slopes import Group, Slopes, compare_slopes
from bivar.core.sums import Sums
from bivar.inputs.pairs import Pairs
from bivar.inputs.plain_labels import Key
from bivar.inputs.sources import Reading
from bivar.show import groups as words, summary
from bivar.show.charts.options import Drawn, FigureOptions
from bivar.show.document import Displayable, Document

__all__ = ["GroupComparison", "TooManyGroupsError", "compare_groups"]


@dataclass(frozen=True)
class GroupFit:
    """One group. `key` has a value for each column that groups, and `label` is its text.

    `line` is None where `status` gives the reason that there is none.
    """

    key: tuple[Any, ...]
    label: str
    n: int
    dropped: int
    status: str
    line: Fit | None


@dataclass(frozen=True, eq=False, repr=False)
class GroupComparison(Slopes, Displayable):
    """Each group's line and the pooled line. `f`, `df` and `p_value` test that slopes are equal."""

    by: tuple[str, ...]
    groups: list[GroupFit]
    pooled: Fit
    _drawn: Callable[[], tuple[Pairs, Array]] | None  # Some rows, and the group of each.

    @property
    def reversed(self) -> bool:
        """Whether the pooled slope has the opposite sign to the groups'."""
        return self.reverses(self.pooled.slope, self.pooled._line.inference.alpha)

    @property
    def warnings(self) -> list[Note]:
        """The warning of a reversed sign, and why there may be no test."""
        return words.notices(self, self.pooled._line)

    @property
    def notes(self) -> list[Note]:
        """What the reader decided about the file."""
        return self.pooled.notes

    def summary(self) -> Document:
        """Give any warning, each line, and the tests."""
        pooled = self.pooled._line
        blocks = words.comparison(pooled, self._groups, self, self._by_name, self.warnings)
        source = summary.provenance(pooled.n, pooled.dropped, self.notes, pooled.weighted)
        left_out = summary.left_out_by_choice(self.pooled._source.left_out)
        return Document([*blocks, *source, *left_out])

    def plot(self, **options: Unpack[FigureOptions]) -> Drawn:
        """Draw the points, each group's line and the pooled line, with a title or size if given."""
        from bivar.show.charts.groups import group_lines
        from bivar.show.charts.lines import Scene

        if self._drawn is None:
            raise BivarError(
                "A plot needs rows, and these are on a cluster. Plot a sample of them."
            )
        pairs, members = self._drawn()
        scene = Scene(Rows(self.pooled._line, pairs))
        return plot_chart(group_lines(scene, members, self._groups, self, self._by_name), **options)

    def to_dict(self) -> dict[str, Any]:
        """Give every quantity as JSON values, with None for what is undefined."""
        groups = {"by": self.by, "groups": [group.row(self.by) for group in self._groups]}
        left_out = self.pooled._source.left_out_rows
        remarks = {"warnings": self.warnings, "notes": self.notes, "left_out": left_out}
        return dict(json_value(groups | self.against_pooled(self.pooled._line) | remarks))

    @property
    def _groups(self) -> list[Group]:
        lines = [one.line._line if one.line else None for one in self.groups]
        return [
            Group(one.key, one.label, one.n, one.dropped, one.status, line)
            for one, line in zip(self.groups, lines, strict=True)
        ]

    @property
    def _by_name(self) -> str:
        return ", ".join(self.by)


def compare_groups(
    x: Any = None,
    y: Any = None,
    *,
    by: Any,
    data: Any = None,
    weights: Any = None,
    errors: Errors = "classical",
    level: float = LEVEL,
    alpha: float | None = None,
    alternative: Alternative = "two-sided",
    null_slope: Any = 0,
    per: str | None = None,
    leave_out: Iterable[int] = (),
    **reading: Unpack[Reading],
) -> GroupComparison:
    """Fit each group and all of them pooled, and test whether their slopes are equal.

    Parameters
    ----------
    x, y : sequence or str
        The values; with `data`, the names of its columns.
    by : str, list of str, or sequence
        The columns that name up to 500 groups, or a label for each row. Rows without a label are
        a group of their own.
    errors : {"classical", "hc3", "newey-west"}
        The errors of every line. With robust ones, the tests are Welch's.
    data, weights, level, alpha, alternative, null_slope, per, leave_out, **reading
        As in `bivar.fit`.

    Returns
    -------
    GroupComparison

    Examples
    --------
    >>> compared = compare_groups([1, 2, 3, 6, 7, 8], [7, 9, 10, 1, 2, 4], by=list("aaabbb"))
    >>> compared.common_slope, compared.pooled.slope < 0, compared.reversed
    (1.5, True, True)
    """
    inference = make_inference(level, alternative, null_slope, alpha)
    given = GroupedInput.of(x, y, by, data, reading, weights, per, leave_out, errors)
    pairs = left_out = None
    if given.table is not None and (reader := given.find_batch_reader()):
        summed, keys = sum_streamed_groups(given.table, reader), given.keys
    else:
        held = given.read_rows(prefer_lists=True)
        summed, keys = sum_groups(held.pairs, held.grouping), held.by
        pairs, left_out = held.pairs, held.left_out
    part = Source(Sums(), summed.x, summed.y, backend=given.backend, weighting=given.weights.kind)
    whole = replace(
        part, sums=sum(summed.sums, Sums()), pairs=pairs, notes=given.notes, left_out=left_out,
        left_out_rows=[] if left_out is None else list(map(int, left_out.numbers)),
        row_word="row" if pairs is None else pairs.row_word,
    )  # fmt: skip
    pooled = fit_source(whole, inference, errors=errors)
    groups = []
    for at, (key, sums) in enumerate(zip(summed.keys, summed.sums, strict=True)):
        source = replace(part, sums=sums, pairs=summed.rows[at] if summed.rows else None)
        groups.append(_fit_group(key, source, inference, errors))

    moments = [Moments.of(sums) for sums in summed.sums if sums.n]
    fields = "n", "sxx", "sxy", "residual_ss"
    n, sxx, sxy, residual_ss = ([getattr(one, name) for one in moments] for name in fields)
    slopes = compare_slopes(n, sxx, sxy, residual_ss, pooled._line)
    if errors != "classical":
        lines = [one.line._line for one in groups if one.line]
        slopes = retest_slopes(slopes, lines, pooled._line)
    return GroupComparison(
        **vars(slopes), by=tuple(keys), groups=groups, pooled=pooled, _drawn=summed.read_points
    )


def _fit_group(key: Key, source: Source, inference: Inference, errors: str) -> GroupFit:
    label = ", ".join("(missing)" if one is None else str(one) for one in key)
    sums, line, status = source.sums, None, "ok"
    if sums.n < 2:
        status = "too_few_pairs"
    elif sums.x_range and sums.x_range[0] == sums.x_range[1]:
        status = "constant_x"
    else:
        line = fit_source(source, inference, errors=errors)
    return GroupFit(key, label, sums.n, sums.dropped, status, line)
