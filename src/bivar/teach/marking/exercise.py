"""The problem that is marked, with its exact working; and one answer to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from typing import Any

from bivar.core.errors import BivarError
from bivar.core.reals import Real
from bivar.core.structs import struct
from bivar.core.variables import Variable
from bivar.inputs.exact_numbers import exact_option
from bivar.inputs.pairs import Pairs
from bivar.inputs.reading import list_readings, read_value
from bivar.teach.algebra.chaining import Relation, Working, chain
from bivar.teach.algebra.expressions import SQUARE, Expression, Symbol
from bivar.teach.algebra.model import Model
from bivar.teach.algebra.quantities import SUMS, Quantity, quantities
from bivar.teach.algebra.relations import q, relations
from bivar.teach.marking.names import read_name
from bivar.teach.marking.rework import round_to
from bivar.teach.marking.typed import Typed
from bivar.teach.solver.problem import Solved
from bivar.teach.solver.question import Question
from bivar.teach.working.lesson import Lesson
from bivar.teach.working.options import Style
from bivar.teach.working.ranks import collect_rank_givens

_MOST_BY_HAND = 200  # Rows. No one codes or ranks more.
_OF_RANKS = ("sum_dd", "spearman", "spearman_corrected")
# What a book means by a name, where its givens do not fix the quantity itself.
_STAND_INS = {"fitted": "y_on_line", "fitted_x": "x_on_line", "residual_sd": "estimate_se"}
_PARABOLA = Relation("fitted/parabola", "fitted", q.a + q.b * q.x + q.c * SQUARE(q.x), "")


@struct
class Answer:
    """One typed answer, with the working that gives its right value."""

    name: str
    quantity: str
    place: Mapping[str, str]  # As in {"x": "163"}, for a prediction.
    typed: Typed
    working: Working
    least_digits: int
    zeros_lost: bool

    @property
    def expected(self) -> Real | None:
        """The right value, if there is one."""
        return self.working.values.get(self.quantity)

    @cached_property
    def behind(self) -> set[str]:
        """Its quantity, and all on which that rests."""
        return self.working.behind(self.quantity)

    def rests_on(self, other: "Answer") -> bool:
        """Whether the other's quantity comes into this one's working."""
        return other.quantity in self.behind

    def fits(self, value: Real | None) -> bool:
        """Whether it is the value exactly, or the value rounded to enough digits."""
        typed = self.typed
        if value is None or not typed.matches(value):
            return False
        if typed.value is None or typed.has_digits(self.least_digits) or typed.is_exactly(value):
            return True
        return self.zeros_lost and typed.is_exactly(round_to(value, self.least_digits))


@dataclass(frozen=True)
class Exercise:
    """A problem to mark against. It has `variables` and `pairs` if data gave it, else `solved`."""

    model: Model
    style: Style
    working: Working
    variables: Mapping[str, Variable] = field(default_factory=dict)
    pairs: Pairs | None = None  # Only if they are few.
    solved: Solved | None = None
    least_digits: int = 2  # Significant, of an answer that is not exact.
    zeros_lost: bool = False  # Whether the answers came through a spreadsheet, where 0.850 is 0.85.

    @classmethod
    def of_data(cls, lesson: Lesson) -> "Exercise":
        """Return the problem of fitting a line to data."""
        writer, variables = lesson.writer, {"x": lesson.line.x, "y": lesson.line.y}
        fixed = {"intercept": Real.of(0)} if writer.model.through_origin else {}
        working = Working(writer.working.values | fixed, writer.working.steps)
        pairs = lesson.pairs if lesson.line.n <= _MOST_BY_HAND else None
        return cls(writer.model, writer.style, working, variables, pairs)

    @classmethod
    def of_givens(cls, solved: Solved, style: Style) -> "Exercise":
        """Return one of the solver's problems."""
        working = solved.final.working
        working = Working(working.values | _find_letters(solved), working.steps)
        return cls(solved.final.model, style, working, solved=solved)

    @cached_property
    def question(self) -> Question:
        """The question as it was read, whose symbols and places the answers may use."""
        return self.solved.question if self.solved else Question()

    @cached_property
    def letters(self) -> list[str]:
        """The unknowns that the question has of its own, such as k."""
        return list(_find_letters(self.solved)) if self.solved else []

    @cached_property
    def quantities(self) -> Mapping[str, Quantity]:
        """Each quantity's title and symbol."""
        own = {letter: Quantity(Symbol(letter), f"value of {letter}") for letter in self.letters}
        return quantities(self.model, self.style.notation) | own

    @cached_property
    def symbols(self) -> dict[str, Expression]:
        """Each quantity's symbol."""
        return {name: quantity.symbol for name, quantity in self.quantities.items()}

    @property
    def relations(self) -> Sequence[Relation]:
        """The right formulas."""
        return [_PARABOLA] if self.solved and self.solved.parabola else relations(self.model)

    @property
    def uncorrected(self) -> dict[str, Real]:
        """Any sums as they were before their correction."""
        old = self.solved.first.working.values if self.solved and self.solved.corrections else {}
        return {name: old[name] for name in ("n", *SUMS) if name in old}

    def list_units(self) -> list[tuple[Fraction, Fraction]]:
        """Return the units of x and y in which a student might have coded the data, unasked."""
        if self.pairs is None or self.model.letters != "xy":
            return []
        xs, one = self.pairs.x.exact(), Fraction(1)
        h, k = _find_step(xs), _find_step(self.pairs.y.exact())
        units = [(h, one), (h, k), (one, k)]
        if len(xs) % 2 == 0 and max(xs) - min(xs) == h * (len(set(xs)) - 1):
            units.append((h / 2, one))  # An even number of equal steps is coded in halves.
        return units

    def read_answer(self, name: Any, given: Any) -> Answer:
        """Read an answer from its name, such as "slope" or "y(163)", and what was typed."""
        name, quantity, place = read_name(name, self.quantities, self.question, self.model)
        working = self._work_ranks() if quantity in _OF_RANKS else self._work_at(place, name)
        if quantity not in working.values and _STAND_INS.get(quantity) in working.values:
            quantity = _STAND_INS[quantity]
        typed = Typed.of(given, name, quantity)
        return Answer(name, quantity, place, typed, working, self.least_digits, self.zeros_lost)

    def find_answer(self, name: str) -> Answer:
        """Return an answer with nothing typed, for its right value and its working."""
        return self.read_answer(name, "unknown")

    def describe(self, answer: Answer) -> str:
        """Say what an answer is, as in "predicted y at x = 163"."""
        title = self.quantities[answer.quantity].title
        place = [f"{self.symbols[role].text()} = {where}" for role, where in answer.place.items()]
        return f"{title} at {', '.join(place)}" if place else title

    def _work_at(self, place: Mapping[str, str], name: str) -> Working:
        if not place:
            return self.working
        values = {role: self._read_place(text, role, name) for role, text in place.items()}
        more = chain(self.relations, self.working.values | values)
        return Working(more.values, self.working.steps | more.steps)

    def _work_ranks(self) -> Working:
        if self.pairs is None or self.model.weighted:
            return self.working
        givens = collect_rank_givens(self.pairs.x.exact(), self.pairs.y.exact())
        return chain(relations(replace(self.model, tied="ties" in givens)), givens)

    def _read_place(self, text: str, role: str, name: str) -> Real:
        variable, what = self.variables.get(role), f"The {role} of {name}"
        if variable and variable.clock:
            return Real(exact_option(read_value(text.upper()), what, variable))
        if not (readings := list_readings(text)):
            raise BivarError(f"{what} is not a number. Write a prediction as y(163)=58.4.")
        return readings[0].value


def _find_letters(solved: Solved) -> dict[str, Real]:
    """Return any unknown coefficients of lines, and the a, b and c of any parabola."""
    letters = {one.equation.unknown: one.value for one in solved.unknowns}
    return letters | dict(zip("abc", solved.parabola, strict=False))


def _find_step(values: list[Fraction]) -> Fraction:
    """Return the greatest unit of which every difference is a whole multiple."""
    bottom = lcm(*(value.denominator for value in values))
    return Fraction(gcd(*(int((value - values[0]) * bottom) for value in values)) or bottom, bottom)
