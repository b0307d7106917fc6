"""`bivar.passing_bablok`."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Unpack

from bivar.analysis.lines.passing_bablok import start_passing_bablok
from bivar.api.models.lines.other_line import OtherLine, Statistic
from bivar.api.settings import make_inference
from bivar.api.source import read_source
from bivar.core.inference import LEVEL
from bivar.core.variables import Per
from bivar.inputs.sources import Reading
from bivar.show import wording
from bivar.show.blocks import Text


class PassingBablokLine(OtherLine):
    """Passing and Bablok's line: an `OtherLine` with intervals, and no standard errors.

    Attributes
    ----------
    cusum, cusum_p_value : float
        The test of linearity: the largest running sum of the residuals' signs, and its p-value.
    """

    method: ClassVar[str] = "passing-bablok"
    _label = "Passing–Bablok line"
    _resistant: ClassVar[bool] = True

    cusum = Statistic[float]()
    cusum_p_value = Statistic[float]()

    def _write_meaning(self) -> list[Text]:
        return [
            "The slope is a median of those between pairs of points. It allows for error in both "
            "variables, which should be in the same units, and stray points barely move it.",
            ("The cusum test of linearity gives ", wording.p_value(self.cusum_p_value), "."),
        ]


def passing_bablok(
    x: Any = None,
    y: Any = None,
    *,
    data: Any = None,
    names: Sequence[str] | None = None,
    level: float = LEVEL,
    alpha: float | None = None,
    per: Per | None = None,
    leave_out: Iterable[int] = (),
    **reading: Unpack[Reading],
) -> PassingBablokLine:
    """Fit Passing and Bablok's line, for two methods that measure the same thing.

    It is exact on typed decimals. Floats that are all short decimals are taken as those decimals.

    Parameters
    ----------
    x, y : sequence, array or Series; or, with `data`, a column's name
    data, names, level, alpha, per, leave_out, **reading
        As for `bivar.fit`.

    Returns
    -------
    PassingBablokLine

    Examples
    --------
    >>> passing_bablok([1, 2, 3, 4, 5], [1.1, 2.3, 3.2, 4.4, 9.0]).slope
    1.2
    """
    inference = make_inference(level, alpha=alpha)
    source = read_source(x, y, data, reading, per=per, leave_out=leave_out, names=names)
    return PassingBablokLine._fit(source, inference, start_passing_bablok)
