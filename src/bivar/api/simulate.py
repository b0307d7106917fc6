"""The simulator's five experiments, each as charts, figures and a few words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from bivar.analysis.simulation import Population, groups_of, rounded_pairs, with_correlation
from bivar.core.arithmetic import Array
from bivar.core.inference import Inference
from bivar.core.line import Line
from bivar.engines.summing import sums_of
from bivar.inputs.pairs import Pairs
from bivar.show import summary, wording
from bivar.show.blocks import Block, Figure, Sentence, Table, Text
from bivar.show.charts import simulator
from bivar.show.numbers import Number
from bivar.show.tiles import Tile, line_tiles

_LESSONS = {
    "line": "The fitted line is an estimate. A new sample moves it, while the true line stays.",
    "curve": "r measures only a straight-line relation. A strong curve can leave it near 0.",
    "outlier": "One point far from the rest pulls the line towards itself, most of all when n is "
    "small.",
    "groups": "A third factor raises both x and y, so the pooled line can rise even where, within "
    "each group, nothing does.",
}


@dataclass(frozen=True)
class Exhibit:
    """What an experiment shows. `panels` are named parts of a page; `values` are unrounded."""

    headline: Text
    tiles: Sequence[Tile]
    panels: dict[str, Sequence[Block]]
    values: dict[str, Any] = field(default_factory=dict)


def one_sample(
    population: Population,
    n: int,
    seed: int,
    *,
    truth: bool = True,
    triangle: bool = True,
    residuals: bool = False,
    table: bool = False,
) -> Exhibit:
    """A sample, its fitted line, and the truth behind both."""
    pairs = population.sample(n, seed)
    line, (x, y) = _line(pairs), _points(pairs)
    groups = groups_of(n) if population.shape == "groups" else None
    truths = population.truths() if truth else []
    chart = simulator.sample(line, (x, y), truths, groups, triangle, residuals)
    extra = {"curve": " + a bend", "groups": " + the group's shift"}.get(population.shape, "")
    true = "True: ", _equation("y", population.intercept, population.slope, 1), extra, " + noise"
    panels: dict[str, Sequence[Block]] = {
        "truth": [Sentence(true)],
        "plot": [Figure(chart, "")],
        "words": [
            Sentence(_LESSONS[population.shape]),
            *summary.slope_test(line),
            *(Sentence(notice.message, "warning") for notice in line.warnings),
        ],
    }
    if table:
        fitted = line.intercept + line.slope * x
        columns = zip(x.tolist(), y.tolist(), fitted.tolist(), (y - fitted).tolist(), strict=True)
        rows = [[_fixed(first, 1), *map(_fixed, rest)] for first, *rest in columns]
        panels["table"] = [Table(["x", "y", "Fitted", "Residual"], rows)]
    values = line.to_dict() | {"x": x.tolist(), "y": y.tolist()}
    headline = "Fitted: ", _equation("ŷ", line.intercept, line.slope)
    return Exhibit(headline, line_tiles(line), panels, values)


def own_line(
    points: Sequence[tuple[float, float]], heights: tuple[float, float], reveal: bool, squares: str
) -> Exhibit:
    """A line of one's own, through two heights, against the least-squares line."""
    pairs = rounded_pairs(*np.array(points, float).reshape(-1, 2).T)
    (left, right), (start, end) = simulator.HANDLES, (Fraction(str(one)) for one in heights)
    slope = (end - start) / (right - left)
    intercept = start - slope * left
    rows = zip(pairs.x.exact(), pairs.y.exact(), strict=True)
    total = float(sum((y - intercept - slope * x) ** 2 for x, y in rows))
    least = _line(pairs) if len(set(pairs.x.exact())) > 1 else None
    shown = least if reveal else None
    values: dict[str, Any] = {"own_ss": total}
    tiles = [Tile("Your total", _fixed(total), "sum of squares")]
    words: Text = "Move your line to make the squares as small as you can. Then reveal the best."
    if shown:
        best = _equation("ŷ", shown.intercept, shown.slope)
        tiles += [Tile("Least possible", _fixed(shown.residual_ss), best), line_tiles(shown)[1]]
        values |= shown.to_dict()
        excess = total - shown.residual_ss
        words = (
            ("Your total is ", _fixed(excess), " above the least. No line can do better than the ")
            if excess >= 0.005
            else "You have found it. No line can do better than the ",
            "least-squares line.",
        )
    else:
        tiles += [Tile("Least possible", "?", "hidden"), Tile("Correlation r", "?", "hidden")]
    if least is None:
        words = "A least-squares line needs at least two points with different x. Add some."
    chart = simulator.board(_points(pairs), (float(intercept), float(slope)), shown, squares)
    headline = "Your line: ", _equation("y", intercept, slope)
    return Exhibit(
        headline, tiles, {"plot": [Figure(chart, "")], "words": [Sentence(words)]}, values
    )


def scissors(r: float, n: int, seed: int) -> Exhibit:
    """Both regression lines of a sample whose correlation is r."""
    pairs = with_correlation(r, n, seed)
    y_on_x, x_on_y = _line(pairs).slope, _line(pairs.swapped()).slope
    angle = 90 - math.degrees(math.atan(abs(y_on_x)) + math.atan(abs(x_on_y)))
    tiles = [
        Tile("Slope of y on x", _fixed(y_on_x), "predicts y from x"),
        Tile("Slope of x on y", _fixed(x_on_y), "predicts x from y"),
        Tile("Their product", _fixed(y_on_x * x_on_y, 4), "is r²"),
        Tile("Angle between", (_fixed(angle, 1), "°"), "0° when r is 1 or −1"),
    ]
    words = (
        "One line makes the vertical distances least, the other the horizontal ones. They are at "
        "right angles when r = 0, and become one line when r is 1 or −1."
    )
    chart = simulator.scissors(_points(pairs), y_on_x, x_on_y)
    values = {"slope": y_on_x, "slope_x_on_y": x_on_y, "angle": angle}
    panels: dict[str, Sequence[Block]] = {"plot": [Figure(chart, "")], "words": [Sentence(words)]}
    return Exhibit(("r = ", _fixed(r), f": {wording.strength(r)}"), tiles, panels, values)


def many_samples(population: Population, n: int, count: int, seed: int, level: float) -> Exhibit:
    """How the slope varies between samples, and how often its interval covers the truth."""
    fits, truth = population.fits(n, count, seed, Inference(level)), population.slope
    slopes, (low, high) = fits.slope, fits.slope_interval
    covers = (low <= truth) & (truth <= high)
    hits, mean = int(covers.sum()), float(slopes.mean())
    spread = float(slopes.std(ddof=1)) if count > 1 else math.nan
    # A few fixed widths, so that more noise or a smaller n is seen to widen the histogram.
    reach = 1.5 * 2 ** max(0, math.ceil(math.log2(population.noise / math.sqrt(n))))
    share = Number(Fraction(hits, count), style="percent")
    tiles = [
        Tile("Coverage", share, ("promised: ", wording.percent(level))),
        Tile("Mean of the slopes", _fixed(mean, 3), ("true slope: ", _fixed(truth, 1))),
        Tile("SD of the slopes", _fixed(spread, 3), "their actual spread"),
        Tile("Mean standard error", _fixed(float(fits.slope_se.mean()), 3), "estimates that SD"),
    ]
    words = (
        ("The level belongs to the method: in the long run, ", wording.percent(level)),
        " of its intervals cover the true slope. Any one of them either does or does not.",
    )
    charts = simulator.slopes(slopes, truth, reach), simulator.intervals(fits, covers, truth, reach)
    panels: dict[str, Sequence[Block]] = {
        "plot": [Figure(chart, "") for chart in charts],
        "words": [Sentence(words)],
    }
    verb = " covers" if hits == 1 else " cover"
    headline = Number(hits), " of ", wording.counted(count, "interval"), verb, " the true slope"
    return Exhibit(headline, tiles, panels, {"covered": hits, "mean": mean, "sd": spread})


def guessing(seed: int, guesses: Sequence[float], round: int, n: int = 60) -> Exhibit:
    """One round, counted from 0, of guessing r. Its answer is shown once it has a guess."""
    truths = np.random.default_rng(seed).integers(-98, 99, max(round + 1, len(guesses))) / 100
    pairs, r = with_correlation(truths[round], n, seed + round + 1), float(truths[round])
    truths, answered = truths[: len(guesses)], round < len(guesses)
    misses = abs(np.array(guesses) - truths).round(2)
    headline: Text = f"Round {round + 1}: what is r?"
    words: Text = (
        "Does the cloud rise or fall? That is the sign. How narrow is it? That is the size."
    )
    if answered:
        miss = float(misses[round])
        verdict = "Spot on" if miss <= 0.03 else "Close" if miss <= 0.1 else "Not quite"
        headline = f"{verdict}: r = ", _fixed(r)
        sign = " Check the sign first: does y rise or fall?" if guesses[round] * r < 0 else ""
        words = (
            ("You guessed ", _fixed(guesses[round]), ", off by ", _fixed(miss), ". "),
            f"By rule of thumb, this is a {wording.strength(r)} correlation.{sign}",
        )
    tiles = [
        Tile("Rounds played", Number(len(guesses))),
        Tile("Within 0.1", Number(int((misses <= 0.1).sum()))),
        Tile("Mean miss", _fixed(float(misses.mean())) if guesses else "–"),
    ]
    panels: dict[str, Sequence[Block]] = {
        "plot": [Figure(simulator.cloud(_points(pairs), r if answered else None), "")],
        "history": [Figure(simulator.guesses(truths, np.array(guesses, float)), "")],
        "words": [Sentence(words)],
    }
    return Exhibit(headline, tiles, panels, {"r": r if answered else None})


def _line(pairs: Pairs) -> Line:
    return Line.of(sums_of(pairs), pairs.x.variable, pairs.y.variable, Inference())


def _points(pairs: Pairs) -> tuple[Array, Array]:
    return pairs.x.floats(), pairs.y.floats()


def _fixed(value: float | Fraction, places: int = 2) -> Number:
    """With a fixed number of places, a figure does not jump about as it changes."""
    return Number(value, places, "places")


def _equation(left: str, intercept: Any, slope: Any, places: int = 2) -> Text:
    sign = " − " if slope < 0 else " + "
    return left, " = ", _fixed(intercept, places), sign, _fixed(abs(slope), places), "x"
