"""One check's result, and the rule that turns its tests into a verdict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bivar.core.records import Record
from bivar.show import wording
from bivar.show.blocks import Text, joined
from bivar.show.numbers import Number
from bivar.show.renderers.text import plain_text

# A check's first test is made at LEVEL and any other at STRICT, so that all of them together
# flag about one clean sample in twenty.
LEVEL, STRICT = 0.01, 0.0025

_CUSTOMARY = 0.05

NO_EVIDENCE, WEAK, TOO_SMALL = "no evidence", "weak evidence", "too small to matter"
EXPLAINED, NOT_CHECKED = "explained by another flag", "not checked"

_TITLES_AND_VERDICTS = {
    "curved": ("Curvature", "curved"),
    "off_origin": ("Origin", "misses the origin"),
    "unequal_spread": ("Spread", "unequal spread"),
    "influential": ("Influence", "influential"),
    "serial": ("Serial correlation", "serially correlated"),
    "not_normal": ("Normality", "far from normal"),
    "too_few": ("Sample size", "too few to tell"),
}


@dataclass(frozen=True)
class Evidence(Record):
    """One test. It counts against the line where `p_value` is below `level`."""

    name: str
    symbol: str
    statistic: float
    df: tuple[int, ...]
    p_value: float
    level: float

    @property
    def significant(self) -> bool:
        """Whether chance is a poor explanation."""
        return self.p_value < self.level

    @property
    def text(self) -> Text:
        """As in "quadratic term F(1, 8) = 0.532, p = 0.49"."""
        df = f"({', '.join(map(str, self.df))})" if self.df else ""
        figure = f"{self.name} {self.symbol}{df} = ", Number(self.statistic)
        return figure, ", ", wording.p_value(self.p_value)


@dataclass(frozen=True)
class Check(Record):
    """What one check found.

    Attributes
    ----------
    name, flagged, verdict, message
        Which check it is, whether it found a fault, and the finding in a phrase and a sentence.
    next_step, answered
        The advice, and whether the model already allows for the fault.
    statistic, p_value, tests
        Those of the test that decided it, and every test.
    rows
        The rows that it names.
    """

    name: str
    flagged: bool
    verdict: str
    text: Text = field(repr=False)  # The message, with its numbers not yet rounded.
    next_step: str = ""
    answered: bool = False
    statistic: float = math.nan
    p_value: float = math.nan
    rows: tuple[int, ...] = ()  # By the numbers that the user knows them by.
    positions: tuple[int, ...] = field(default=(), repr=False)  # The same rows, from 0.
    tests: tuple[Evidence, ...] = ()

    @property
    def message(self) -> str:
        """The finding in a sentence."""
        return plain_text(self.text)

    def to_dict(self) -> dict[str, Any]:
        """Return the finding, the advice and the tests as JSON values."""
        return super().to_dict() | {"message": self.message}

    @property
    def title(self) -> str:
        """What was checked, as a heading."""
        return _TITLES_AND_VERDICTS[self.name][0]

    def explained_by(self, cause: Text) -> "Check":
        """Return the same figures with the flag lowered, since another fault accounts for them."""
        text = "Any sign of a fault here is explained by ", cause, cite(self.tests), "."
        return replace(
            self, flagged=False, verdict=EXPLAINED, text=text, next_step="", rows=(), positions=()
        )


def flag(name: str, text: Text, tests: Sequence[Evidence] = ()) -> Check:
    """Return a flagged check, for `advice` to give its next step."""
    return _with_tests(Check(name, True, _TITLES_AND_VERDICTS[name][1], text), tests)


def clear(name: str, fault: str, tests: Sequence[Evidence]) -> Check:
    """Return a check whose tests found nothing, or nothing large. `fault` is as in "a bend"."""
    if any(test.significant for test in tests):
        verdict, text = TOO_SMALL, f"There is a trace of {fault}, too small to matter"
    elif any(test.p_value < _CUSTOMARY for test in tests):
        verdict, text = WEAK, f"Weak evidence of {fault}, not enough to flag among so many tests"
    else:
        verdict, text = NO_EVIDENCE, f"No evidence of {fault}"
    return _with_tests(Check(name, False, verdict, (text, cite(tests), ".")), tests)


def skip(name: str, reason: Text, next_step: str = "") -> Check:
    """Return a check that these data do not allow."""
    return Check(name, False, NOT_CHECKED, ("Not checked: ", reason, "."), next_step)


def cite(tests: Sequence[Evidence]) -> Text:
    """Return tests in brackets, to end a sentence."""
    return (" (", joined([test.text for test in tests], "; "), ")") if tests else ""


def find_deciding(tests: Sequence[Evidence]) -> Evidence:
    """Return the first test that is significant, or else the first."""
    return next((test for test in tests if test.significant), tests[0])


def _with_tests(check: Check, tests: Sequence[Evidence]) -> Check:
    if not tests:
        return check
    test = find_deciding(tests)
    return replace(check, statistic=test.statistic, p_value=test.p_value, tests=tuple(tests))
