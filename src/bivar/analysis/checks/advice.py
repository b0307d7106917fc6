"""What to do about a flag: the option that acts on it, or that a chosen one already does."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

from bivar.analysis.checks.check import Check
from bivar.analysis.checks.funnel import choose_formula
from bivar.analysis.checks.pattern import Pattern
from bivar.analysis.checks.serial import CYCLE
from bivar.analysis.rows import Rows
from bivar.core.notes import Option
from bivar.core.structs import struct

_LEAST_SQUARES_OPTIONS = "errors", "weights", "transform_y", "leave_out", "form"
_ERRORS = {"hc3": "HC3", "newey-west": "Newey–West", "hamed-rao": "Hamed–Rao"}


@struct
class Advisor:
    """`options` are those that the model accepts, with their values."""

    rows: Rows
    options: Mapping[str, Any]
    resistant: bool

    @classmethod
    def of(cls, rows: Rows, options: Mapping[str, Any] | None, resistant: bool) -> Self:
        """Return the advisor of a model; with no options, of a least-squares line."""
        if options is None:
            errors = getattr(rows.line, "errors", None)
            options = dict.fromkeys(_LEAST_SQUARES_OPTIONS) | {"errors": errors}
        return cls(rows, options, resistant)

    @property
    def errors(self) -> str:
        """The errors that the model quotes."""
        return str(self.options.get("errors") or "classical")

    def advise(self, check: Check, pattern: Pattern) -> Check:
        """Return a check with its next step."""
        if not check.flagged or check.verdict == CYCLE:
            return check
        if answer := self._find_answer(check.name):
            if check.name == "unequal_spread":
                answer += " Intervals for new observations do not" + self._even_spread(pattern)
            return replace(check, answered=True, next_step=answer)
        return replace(check, next_step=check.next_step or self._find_step(check, pattern))

    def _find_answer(self, name: str) -> str | None:
        if self.resistant and name == "influential":
            return "This line resists such points, but check them at the source."
        if self.resistant and name == "not_normal":
            return "This line does not assume normal errors."
        allowed_for = {
            "unequal_spread": ("hc3", "newey-west"),
            "serial": ("newey-west", "hamed-rao"),
        }
        if self.errors in allowed_for.get(name, ()):
            return f"The {_ERRORS[self.errors]} errors quoted here allow for this."
        return None

    def _find_step(self, check: Check, pattern: Pattern) -> str:
        if check.name == "curved":
            step = "Fit a curve"
            if self.options.get("form") not in (None, "line"):
                step = "Try another form of curve"
            elif "form" in self.options:
                step += f", such as {Option('form', 'quadratic')}"
            return step + self._or_logs() + "."
        if check.name == "off_origin":
            return f"Fit the line with an intercept: leave out {Option('through_origin', True)}."
        if check.name == "unequal_spread" and self.errors == "known":
            return "The known SDs do not describe the scatter: check them."
        if check.name == "unequal_spread":
            step = "The intervals assume an even spread" + self._even_spread(pattern)
            if "errors" in self.options and not self.resistant:
                step += (
                    f" For the coefficients alone, {Option('errors', 'hc3')} gives robust errors."
                )
            return step
        if check.name == "serial":
            return self._advise_on_series(check)
        if check.name == "not_normal":
            step = "Do not rely on intervals for new observations."
            if self.options.get("form"):
                return step
            return f"{step} Try {Option('line', 'theil-sen')}{self._or_logs()}."
        them = "it" if len(check.rows) == 1 else "them"
        step = f"Check {them} at the source."
        if "leave_out" in self.options:
            option = Option("leave_out", list(check.rows))
            return f"{step} If genuine, report the fit with and without {them} ({option})."
        return step

    def _advise_on_series(self, check: Check) -> str:
        step = "The intervals and p-values assume independent errors"
        if "errors" not in self.options or self.errors == "known":
            return f"{step}, so they are not to be trusted."
        option = Option("errors", "hamed-rao" if self.resistant else "newey-west")
        if check.verdict == "serially correlated":
            return f"{step}: use {option}."
        otherwise = "If not, the model misses a pattern or a grouping: see the residual plot."
        return f"{step}. If the rows are in time order, use {option}. {otherwise}"

    def _even_spread(self, pattern: Pattern) -> str:
        """Return the end of a sentence, with the weights or the transform that would."""
        if self.options.get("weighted") is False:
            return f": if it grows with the level, use {Option('weighted', True)}."
        if "weights" not in self.options:
            return "."
        if formula := choose_formula(pattern):
            return f": weight the fit with {Option('weights', formula)}."
        if self.rows.line.weighted:
            return f": revise the weights{self._or_logs()}."
        return (
            f": give each row a weight of 1 / variance with {Option('weights')}{self._or_logs()}."
        )

    def _or_logs(self) -> str:
        line = self.rows.line
        if self.options.get("transform_y", "refused") or line.y.clock or line.y_range[0] <= 0:
            return ""
        return f", or take logs with {Option('transform_y', 'log')}"
