"""Rows that are far off a quadratic, or off a line that is not least squares."""

from dataclasses import replace

import numpy as np

from bivar.analysis.checks.check import LEVEL, STRICT, Check, Evidence, cite, clear, flag
from bivar.analysis.checks.influential import LEAST_PAIRS, LEAST_SHARE, name_points
from bivar.analysis.checks.pattern import Pattern
from bivar.core.arithmetic import Array
from bivar.core.inference import TWO_SIDED, Inference

_MOST_ROWS = 10


def check_outliers(pattern: Pattern, residuals: Array) -> Check:
    """Set aside the largest of the model's own residuals in turn, as in Rosner's test.

    Each is judged against the rows that are left. All count, up to the last that stood out.
    """
    n = len(residuals)
    largest = np.argsort(-abs(residuals))[: min(_MOST_ROWS, n // LEAST_PAIRS)].tolist()
    tests, found = [], []
    for count in range(1, len(largest) + 1):
        df, each = pattern.df - count, pattern.studentise(largest[:count])
        t = float(each[-1])
        p_value = min(n * TWO_SIDED.p_value(t, df), 1.0)
        test = Evidence("outlier", "t", t, (df,), p_value, LEVEL if count == 1 else STRICT / 2)
        share = 1 - df / (df + min(abs(t), 1e100) ** 2)
        if test.significant and share >= LEAST_SHARE:
            is_off = abs(each) > Inference(1 - LEVEL).critical_t(df)
            found = sorted(np.array(largest[:count])[is_off].tolist())
        tests.append(test)
        if count == 1 and share < LEAST_SHARE / _MOST_ROWS:
            break  # No row is large enough to be hiding others.
    if not found:
        return clear("influential", "an outlier", tests[:1])
    rows, one = pattern.rows, len(found) == 1
    verb = " lies far from the others" if one else " lie far from the others"
    test = next(test for test in tests if test.significant)
    check = flag(
        "influential", (name_points(rows, found), verb, cite([test] if one else []), "."), [test]
    )
    numbers = tuple(int(rows.pairs.numbers[at]) for at in found)
    return replace(check, rows=numbers, positions=tuple(found))
