"""`bivar.compare_groups`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Unpack

from bivar.analysis.group_sums import MOST_GROUPS, GroupSample, Key, TooManyGroupsError, group_sums
from bivar.analysis.rows import Rows
from bivar.api.settings import input_files, time_unit
from bivar.core.errors import BivarError
from bivar.core.inference import Inference
from bivar.core.line import Line
from bivar.core.moments import Moments
from bivar.core.records import Notice, json_value
from bivar.core.slopes import Group, Slopes, compare_slopes
from bivar.core.sums import Sums
from bivar.core.variables import Variable
from bivar.engines.streaming import Names
from bivar.inputs.choose import find_column
from bivar.inputs.pairs import Pairs
from bivar.inputs.sequences import require_same_labels
from bivar.inputs.sources import Reading, chosen_names, optional_table, pairs_of
from bivar.inputs.table import Table
from bivar.show import groups as words
from bivar.show import summary
from bivar.show.charts.chart import Chart
from bivar.show.charts.groups import group_lines
from bivar.show.charts.lines import Scene
from bivar.show.document import Document, Shown

__all__ = ["MOST_GROUPS", "GroupComparison", "TooManyGroupsError", "compare_groups"]


@dataclass(frozen=True, eq=False, repr=False)
class GroupComparison(Slopes, Shown):
    """Each group's line and the pooled line. `f`, `df` and `p_value` test that slopes are equal."""

    by: tuple[str, ...]
    groups: list[Group]
    pooled: Line
    _sample: GroupSample | None
    _reading: Sequence[str]
    _files: Sequence[str]

    @property
    def reversed(self) -> bool:
        """Whether the pooled slope has the opposite sign to the groups'."""
        return self.reverses(self.pooled.slope, self.pooled.inference.alpha)

    @property
    def warnings(self) -> list[Notice]:
        """The warning of a reversed sign, and why there may be no test."""
        return words.notices(self, self.pooled, self._by_name)

    def summary(self) -> Document:
        """Any warning, each line, and the test."""
        pooled = self.pooled
        blocks = words.comparison(pooled, self.groups, self, self._by_name, self.warnings)
        source = summary.provenance(pooled.n, pooled.dropped, self._reading, pooled.weighted)
        return Document([*blocks, *source], inputs=self._files)

    def plot(self) -> Chart:
        """The points, each group's line and the pooled line."""
        if self._sample is None:
            raise BivarError(
                "A plot needs rows, and these are on a cluster. Plot a sample of them."
            )
        pairs, members = self._sample.rows([group.key for group in self.groups])
        scene = Scene(Rows(self.pooled, pairs))
        chart = group_lines(scene, members, self.groups, self, self._by_name)
        return replace(chart, inputs=self._files)

    def to_dict(self) -> dict[str, Any]:
        """Every quantity as JSON values, with None for what is undefined."""
        names = (
            "by", "groups", "pooled", "f", "df", "p_value", "common_slope", "common_slope_se",
            "common_slope_interval", "common_slope_p_value", "reversed", "warnings",
        )  # fmt: skip
        return dict(json_value({name: getattr(self, name) for name in names}))

    @property
    def _by_name(self) -> str:
        return ", ".join(self.by)


class _Part(NamedTuple):
    """What one batch of rows gives."""

    sums: dict[Key, Sums]
    x: Variable
    y: Variable
    reading: list[str]


def compare_groups(
    x: Any = None,
    y: Any = None,
    *,
    by: Any,
    data: Any = None,
    weights: Any = None,
    level: float = 0.95,
    per: str = "day",
    **reading: Unpack[Reading],
) -> GroupComparison:
    """Fit each group and all of them pooled, and test whether their slopes are equal.

    With `data`, `by` is a column's name or several; without, it has a label for each pair. Rows
    without a label are a group of their own. The other arguments are those of `bivar.fit`.

    >>> compared = compare_groups([1, 2, 3, 6, 7, 8], [7, 9, 10, 1, 2, 4], by=list("aaabbb"))
    >>> compared.common_slope, compared.pooled.slope < 0, compared.reversed
    (1.5, True, True)
    """
    inference, per, table = Inference(level), time_unit(per), optional_table(data, **reading)
    sample = GroupSample() if table is None or table.from_file or not table.large else None
    if table is None:
        from bivar.inputs.frames import native_series

        if isinstance(by, str | int | None):
            raise BivarError(
                "To name a column as by, also pass data=; else give each pair's label."
            )
        require_same_labels(x, by)
        labels = native_series(by)
        keys = [str(labels.name or "group")]
        parts: Iterable[_Part] = [_part(pairs_of(x, y, weights).per(per), [labels], sample)]
    else:
        keys = _key_names(table, by)
        names = chosen_names(table, x, y, weights, keys)
        if weights is not None and names[2] is None:
            raise BivarError("With data= and by=, weights is a column's name or position.")
        work = partial(_batch_part, names, keys, per, sample)
        parts = table.gather(work, list(dict.fromkeys(filter(None, (*names, *keys)))))
    whole = _merged(parts)
    pooled = Line.of(sum(whole.sums.values(), Sums()), whole.x, whole.y, inference)
    groups = [_group(key, whole.sums[key], pooled) for key in _in_order(whole.sums)]
    moments = [Moments.of(sums) for sums in whole.sums.values() if sums.n]
    fields = ("n", "sxx", "sxy", "residual_ss")
    n, sxx, sxy, left = ([getattr(one, name) for one in moments] for name in fields)
    return GroupComparison(
        **vars(compare_slopes(n, sxx, sxy, left, inference)),
        by=tuple(keys), groups=groups, pooled=pooled,
        _sample=sample, _reading=whole.reading, _files=input_files(data),
    )  # fmt: skip


def _key_names(table: Table, by: Any) -> list[str]:
    wanted = list(by) if isinstance(by, list | tuple) else [by]
    if not wanted or not all(isinstance(one, str | int) for one in wanted):
        raise BivarError("With data=, by is a column's name or position, or a list of them.")
    return list(dict.fromkeys(find_column(table, one) for one in wanted))


def _batch_part(
    names: Names, keys: Sequence[str], per: str, sample: GroupSample | None, batch: Table
) -> _Part:
    return _part(batch.pairs(*names).per(per), [batch.labels(key) for key in keys], sample)


def _part(pairs: Pairs, labels: Sequence[Any], sample: GroupSample | None) -> _Part:
    sums = group_sums(pairs, labels, sample)
    return _Part(sums, pairs.x.variable, pairs.y.variable, pairs.reading)


def _merged(parts: Iterable[_Part]) -> _Part:
    whole = _Part({}, Variable("x"), Variable("y"), [])
    for part in parts:
        if any(sums.n for sums in part.sums.values()):  # Else it cannot tell whether x is a time.
            whole = part._replace(sums=whole.sums)
        for key, sums in part.sums.items():
            whole.sums[key] = whole.sums.get(key, Sums()) + sums
        if len(whole.sums) > MOST_GROUPS:
            raise TooManyGroupsError
    return whole


def _in_order(keys: Iterable[Key]) -> list[Key]:
    """Sorted, with missing labels last."""
    return sorted(keys, key=lambda key: [(one is None, str(type(one)), one) for one in key])


def _group(key: Key, sums: Sums, pooled: Line) -> Group:
    label = ", ".join("(missing)" if one is None else str(one) for one in key)
    try:
        return Group(key, label, sums.n, "ok", Line.of(sums, pooled.x, pooled.y, pooled.inference))
    except BivarError:
        return Group(key, label, sums.n, "too_few_rows" if sums.n < 2 else "constant_x", None)
