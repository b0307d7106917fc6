"""The usual slips: one table of wrong formulas, each standing in for a step of the working."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from bivar.core.inference import ALTERNATIVES
from bivar.core.reals import Real
from bivar.core.structs import struct
from bivar.teach.algebra.expressions import (
    ABSOLUTE,
    NEGATIVE,
    ROOT,
    SQUARE,
    Constant,
    Expression,
    Symbol,
)
from bivar.teach.algebra.model import Model
from bivar.teach.algebra.quantities import name_for
from bivar.teach.algebra.relations import q, relation
from bivar.teach.marking.exercise import Exercise
from bivar.teach.marking.rework import INFINITY

SLIPS = {
    "swapped": "x and y swapped",
    "rearranged": "one regression line rearranged to give the other",
    "r_formula": "the formulas of r and the slope mixed up",
    "inverted": "the slope's fraction upside down",
    "squared_sum": "the square of a sum mixed up with the sum of the squares",
    "uncentred": "sums of squares or products not taken about the means",
    "divisor": "n and n − 1 mixed up",
    "rounded": "a rounded value carried on",
    "few_digits": "too few digits",
    "sign": "a lost sign",
    "r_squared": "r and R² mixed up",
    "no_root": "a square root left out",
    "coded": "a coded value not scaled back",
    "uncorrected": "sums left uncorrected",
    "df": "the wrong degrees of freedom",
    "tail": "the wrong tail",
    "rank_formula": "Spearman's formula misremembered",
}

_INFINITY = Symbol("infinity", "∞", r"\infty")
_MIRRORS = (
    ("slope", "slope_x_on_y"), ("intercept", "intercept_x_on_y"), ("mean_x", "mean_y"),
    ("sxx", "syy"), ("var_x", "var_y"), ("sd_x", "sd_y"), ("sum_x", "sum_y"), ("sum_xx", "sum_yy"),
)  # fmt: skip
_SIGNED = ("slope", "intercept", "r", "t", "sxy", "covariance", "slope_x_on_y", "intercept_x_on_y")

Row = tuple[str, dict[str, Expression]]


@struct
class Slip:
    """A code of SLIPS, and for each quantity that it changes, the formula that was used."""

    code: str
    formulas: Mapping[str, Expression]

    def evaluate(self, right: Mapping[str, Real]) -> dict[str, Real]:
        """Return the wrong values that it gives, where the right ones are at hand to put in."""
        known, wrong = {**right, "infinity": Real.of(INFINITY)}, {}
        for name, formula in self.formulas.items():
            try:
                value = formula.evaluate(known)
                if value.near != known[name].near:
                    wrong[name] = value
            except (KeyError, ArithmeticError):
                continue
        return wrong


def list_slips(exercise: Exercise, asked: list[str]) -> list[Slip]:
    """Return every slip that an exercise allows. Any quantity `asked` may lose its sign."""
    model = exercise.model
    rows = [*_list_descriptive(), *_list_coding(exercise), *_list_testing(model), *_list_ranking()]
    if model.letters != "xy":
        rows += [_put_in_codes(row, model.letters) for row in _list_descriptive()]
    rows += [("sign", {name: NEGATIVE(Symbol(name))}) for name in dict.fromkeys([*asked, *_SIGNED])]
    old: dict[str, Expression] = {
        name: Constant(value.near) for name, value in exercise.uncorrected.items()
    }
    rows += [("uncorrected", some) for some in (old, *({name: old[name]} for name in old))]
    return [Slip(*row) for row in rows]


def _list_descriptive() -> Iterator[Row]:
    """Slips in the sums, the means, the spreads, the lines and r."""
    spreads = {"var_x": q.sxx, "var_y": q.syy, "covariance": q.sxy}
    parts = {"sxx": (q.sum_xx, SQUARE(q.sum_x)), "syy": (q.sum_yy, SQUARE(q.sum_y))}
    parts["sxy"] = q.sum_xy, q.sum_x * q.sum_y
    squares = {"sum_xx": SQUARE(q.sum_x), "sum_yy": SQUARE(q.sum_y)}
    mirrored: dict[str, Expression] = {
        a: Symbol(b) for pair in _MIRRORS for a, b in (pair, pair[::-1])
    }
    yield "swapped", mirrored
    # The same with the intercept worked afresh, as it is from a slope that has been rounded.
    yield "swapped", {name: one for name, one in mirrored.items() if name != "intercept"}
    yield "swapped", {"intercept": q.mean_x - q.slope * q.mean_y}
    yield "rearranged", {
        "slope": 1 / q.slope_x_on_y,
        "intercept": NEGATIVE(q.intercept_x_on_y) / q.slope_x_on_y,
        "slope_x_on_y": 1 / q.slope,
        "intercept_x_on_y": NEGATIVE(q.intercept) / q.slope,
    }  # fmt: skip
    yield "r_formula", {"slope": q.r}
    yield "r_formula", {"r": q.slope}
    yield "inverted", {"slope": q.sxx / q.sxy}
    yield "squared_sum", {"sum_xx": squares["sum_xx"]}
    yield "squared_sum", squares
    yield "squared_sum", squares | {"sum_xy": q.sum_x * q.sum_y}
    yield "squared_sum", {"sxx": q.sum_xx - q.sum_xx / q.n, "syy": q.sum_yy - q.sum_yy / q.n}
    yield "uncentred", {name: raw for name, (raw, _) in parts.items()}
    for one, other in ((q.n, q.n - 1), (q.n - 1, q.n)):
        yield "divisor", {name: total / one for name, total in spreads.items()}
        yield "divisor", {"slope": (q.sxy / one) / (q.sxx / other)}
        yield "divisor", {"r": q.sxy / (one * q.sd_x * q.sd_y)}
        yield "divisor", {"r": q.sxy / one / ROOT((q.sxx / other) * (q.syy / other))}
    yield "divisor", {name: raw - part / (q.n - 1) for name, (raw, part) in parts.items()}
    yield "divisor", {"mean_x": q.sum_x / (q.n - 1), "mean_y": q.sum_y / (q.n - 1)}
    yield "sign", {"intercept": q.mean_y + q.slope * q.mean_x}
    yield "r_squared", {"r_squared": q.r}
    yield "r_squared", {"r_squared": ABSOLUTE(q.r)}
    yield "r_squared", {"r": q.r_squared}
    yield "r_squared", {"r": NEGATIVE(q.r_squared)}
    yield "no_root", {"sd_x": q.var_x, "sd_y": q.var_y}
    yield "no_root", {"r": q.sxy / (q.sxx * q.syy)}


def _list_coding(exercise: Exercise) -> Iterator[Row]:
    """Slips on the way back from u and v, whether the coding was set or is the student's own."""
    letters = exercise.model.letters
    if letters != "xy":
        names = ("slope", "intercept", "mean_x", "mean_y", "sd_x", "sd_y", "covariance")
        coded: dict[str, Expression] = {name: Symbol(name_for(name, letters)) for name in names}
        yield "coded", {"slope": coded["slope"]}
        yield "coded", coded
        yield "coded", {"intercept": coded["intercept"]}
        yield "coded", {"slope": q.scale_x * coded["slope"] / q.scale_y}
        yield "coded", {"slope": coded["slope"] / q.scale_x}
        yield "coded", {"slope": q.scale_y * coded["slope"]}
    for h, k in exercise.list_units():
        yield "coded", {"slope": Constant(h / k) * q.slope}


def _list_testing(model: Model) -> Iterator[Row]:
    """Slips in the test: the table's own formulas, with another df or another alternative."""
    lookups = {
        name: relation(model, name).expression for name in ("p_value", "critical_t", "one_sided_t")
    }
    for df in (q.n - 1, q.n, q.n - 2, _INFINITY):
        yield "df", {name: one.substitute({"df": df}) for name, one in lookups.items()}
        if df is not _INFINITY:
            yield "df", {"df": df}
    for alternative in ALTERNATIVES:
        other = replace(model, inference=replace(model.inference, alternative=alternative))
        yield "tail", {"p_value": relation(other, "p_value").expression}
    yield "tail", {"critical_t": q.one_sided_t, "one_sided_t": q.critical_t}


def _list_ranking() -> Iterator[Row]:
    """Slips in 1 − 6Σd² / n(n² − 1)."""
    cubic = q.n * (SQUARE(q.n) - 1)
    yield "rank_formula", {"spearman": 6 * q.sum_dd / cubic}
    yield "rank_formula", {"spearman": 1 - q.sum_dd / cubic}
    yield "rank_formula", {"spearman": (1 - 6 * q.sum_dd) / cubic}
    yield "rank_formula", {"spearman": 1 - 6 * q.sum_dd / (q.n * SQUARE(q.n - 1))}


def _put_in_codes(row: Row, letters: str) -> Row:
    code, formulas = row
    return code, {
        name_for(name, letters): one.substitute(
            {each: Symbol(name_for(each, letters)) for each in one.names}
        )
        for name, one in formulas.items()
    }
