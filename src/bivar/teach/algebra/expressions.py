"""Expressions that write themselves, as text and as LaTeX, and evaluate exactly.

One definition gives a step's formula, the same with numbers in it, and its result:

>>> slope = Symbol("sxy", "Sxy", "S_{xy}") / Symbol("sxx", "Sxx", "S_{xx}")
>>> numbers = slope.substitute({"sxy": Constant(Fraction(-100)), "sxx": Constant(Fraction(23000))})
>>> slope.text(), numbers.text(), numbers.evaluate({}).rational
('Sxy / Sxx', '(-100) / 23000', Fraction(-1, 230))
"""

import operator
from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from bivar.core.reals import Real
from bivar.core.structs import struct
from bivar.show.blocks import Math
from bivar.show.numbers import DEFAULT_DIGITS, Number, Written, rounded, write
from bivar.show.renderers.latex import number_latex

# How tightly a piece of writing holds together. An operand looser than its place gets brackets.
SUM, QUOTIENT, PRODUCT, POWER, ATOM = range(5)
LONGEST_WHOLE = 24  # Digits of a whole number that is written without a power of ten.

Operand: TypeAlias = "Expression | int"
Writing: TypeAlias = tuple[str, int]  # What is written, and how tightly it holds together.


class Expression(Math):
    """Built with + - * / from symbols and constants. Its numbers are written in full."""

    @property
    @abstractmethod
    def names(self) -> tuple[str, ...]:
        """The names of its symbols, as often as they occur."""

    @abstractmethod
    def evaluate(self, values: Mapping[str, Real]) -> Real:
        """The value, given those of its symbols. An ArithmeticError where there is none."""

    @abstractmethod
    def substitute(self, others: Mapping[str, "Expression"]) -> "Expression":
        """The same expression with others in place of the named symbols."""

    @abstractmethod
    def written(self, latex: bool) -> Writing:
        """As LaTeX or as text."""

    def text(self, digits: int = DEFAULT_DIGITS) -> str:
        """One line of plain Unicode."""
        return self.written(latex=False)[0]

    def latex(self, digits: int = DEFAULT_DIGITS) -> str:
        """LaTeX for math mode."""
        return self.written(latex=True)[0]

    def __add__(self, other: Operand) -> "Expression":
        return ADD(self, other)

    def __sub__(self, other: Operand) -> "Expression":
        return SUBTRACT(self, other)

    def __rsub__(self, other: int) -> "Expression":
        return SUBTRACT(other, self)

    def __mul__(self, other: Operand) -> "Expression":
        return MULTIPLY(self, other)

    def __rmul__(self, other: int) -> "Expression":
        return MULTIPLY(other, self)

    def __truediv__(self, other: Operand) -> "Expression":
        return DIVIDE(self, other)

    def __rtruediv__(self, other: int) -> "Expression":
        return DIVIDE(other, self)


@dataclass(frozen=True)
class Symbol(Expression):
    """A named quantity. One such as Σx holds together as a POWER, so its square is (Σx)²."""

    name: str
    as_text: str = ""
    as_latex: str = ""
    binding: int = ATOM

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    def evaluate(self, values: Mapping[str, Real]) -> Real:
        return values[self.name]

    def substitute(self, others: Mapping[str, Expression]) -> Expression:
        return others.get(self.name, self)

    def written(self, latex: bool) -> Writing:
        return (self.as_latex if latex else self.as_text) or self.name, self.binding


@dataclass(frozen=True)
class Constant(Expression):
    """A rational, written exactly: as a decimal if that ends, and otherwise as a fraction."""

    value: Fraction
    as_rounded: Written | None = None  # With the zeros that show how far it was rounded.

    @classmethod
    def near(cls, value: Fraction, digits: int) -> "Constant":
        """A value rounded as it is in any document. It evaluates to just what it shows."""
        written = write(Number(value, digits))
        return cls(Fraction(str(written)), written)

    @property
    def names(self) -> tuple[str, ...]:
        return ()

    @cached_property
    def decimal(self) -> Written | None:
        """All its digits, if they end."""
        if self.as_rounded or (length := decimal_length(self.value)) is None:
            return self.as_rounded
        whole = rounded(self.value, length).adjusted() + 1
        return write(Number(self.value, max(length, whole if whole <= LONGEST_WHOLE else 0)))

    def evaluate(self, values: Mapping[str, Real]) -> Real:
        return Real(self.value)

    def substitute(self, others: Mapping[str, Expression]) -> Expression:
        return self

    def written(self, latex: bool) -> Writing:
        if self.decimal is None:
            top, bottom = abs(self.value).as_integer_ratio()
            sign = "-" if self.value < 0 else ""
            shown = rf"{sign}\frac{{{top}}}{{{bottom}}}" if latex else f"{sign}{top}/{bottom}"
            binding = POWER if latex else QUOTIENT
        else:
            shown = number_latex(self.decimal) if latex else str(self.decimal)
            binding = ATOM if self.decimal.exponent is None else PRODUCT if latex else POWER
        return (_signed(shown, latex), SUM) if self.value < 0 else (shown, binding)


@dataclass(frozen=True)
class Form:
    """How an operator is written: a template, its own binding, and what each operand needs."""

    template: str
    binding: int = ATOM
    needs: tuple[int, ...] = (SUM, SUM)


@struct
class Operator:
    """Call it on operands to make an expression."""

    apply: Callable[..., Real]
    text: Form
    latex: Form

    def __call__(self, *operands: Operand) -> Expression:
        parts = (Constant(Fraction(one)) if isinstance(one, int) else one for one in operands)
        return Operation(self, tuple(parts))


@dataclass(frozen=True)
class Operation(Expression):
    """An operator and its operands."""

    operator: Operator
    operands: tuple[Expression, ...]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(name for operand in self.operands for name in operand.names)

    def evaluate(self, values: Mapping[str, Real]) -> Real:
        return self.operator.apply(*(operand.evaluate(values) for operand in self.operands))

    def substitute(self, others: Mapping[str, Expression]) -> Expression:
        return Operation(self.operator, tuple(one.substitute(others) for one in self.operands))

    def written(self, latex: bool) -> Writing:
        form = self.operator.latex if latex else self.operator.text
        writings = (operand.written(latex) for operand in self.operands)
        parts = [
            _bracketed(shown) if binding < needed else shown
            for (shown, binding), needed in zip(writings, form.needs, strict=False)
        ]
        if self.operator is WITH_SIGN and isinstance(known := self.operands[0], Constant):
            return _signed(("-" if known.value < 0 else "+") + parts[1], latex), form.binding
        return form.template.format(*parts), form.binding


@dataclass(frozen=True)
class Side(Math):
    """A relation and what follows it, such as "≈ 0.7522": one part of a Formula."""

    relation: str
    expression: Math

    def text(self, digits: int = DEFAULT_DIGITS) -> str:
        return f"{self.relation} {self.expression.text(digits)}"

    def latex(self, digits: int = DEFAULT_DIGITS) -> str:
        # The empty group gives the relation a left side, and so its spacing.
        relation = {"≈": r"\approx", "≠": r"\neq"}.get(self.relation, self.relation)
        return f"{{}} {relation} {self.expression.latex(digits)}"


@dataclass(frozen=True)
class Statement(Math):
    """Parts that stay on one line, to stand within a sentence."""

    parts: tuple[Math, ...]

    def text(self, digits: int = DEFAULT_DIGITS) -> str:
        return " ".join(part.text(digits) for part in self.parts)

    def latex(self, digits: int = DEFAULT_DIGITS) -> str:
        return " ".join(part.latex(digits).removeprefix("{} ") for part in self.parts)


def _signed(shown: str, latex: bool) -> str:
    return f"{{{shown}}}" if latex else shown  # In a group of its own, a sign is no subtraction.


def _bracketed(shown: str) -> str:
    return rf"\left({shown}\right)" if r"\frac" in shown else f"({shown})"


def _infix(
    apply: Callable[..., Real], text: str, latex: str, binding: int, *needs: int
) -> Operator:
    return Operator(apply, Form(text, binding, needs), Form(latex, binding, needs))


ADD = _infix(operator.add, "{} + {}", "{} + {}", SUM, SUM, QUOTIENT)
SUBTRACT = _infix(operator.sub, "{} - {}", "{} - {}", SUM, SUM, QUOTIENT)
MULTIPLY = _infix(operator.mul, "{} × {}", r"{} \times {}", PRODUCT, PRODUCT, PRODUCT)
BESIDE = _infix(operator.mul, "{}{}", "{} {}", PRODUCT, POWER, PRODUCT)  # As in 3x, or xy.
NEGATIVE = _infix(operator.neg, "-{}", "{{-{}}}", SUM, PRODUCT)
SQUARE = _infix(lambda value: value * value, "{}²", "{}^{{2}}", POWER, ATOM)
ABSOLUTE = _infix(abs, "|{}|", r"\left|{}\right|", ATOM, SUM)
DIVIDE = Operator(
    operator.truediv, Form("{} / {}", QUOTIENT, (PRODUCT, POWER)), Form(r"\frac{{{}}}{{{}}}", POWER)
)
ROOT = Operator(Real.root, Form("√{}", POWER, (ATOM,)), Form(r"\sqrt{{{}}}", POWER))
# The second operand with the sign of the first, which is written ± until it is a number.
WITH_SIGN = _infix(
    lambda sign, size: -size if sign.sign < 0 else size, "±{1}", r"\pm {1}", SUM, SUM, PRODUCT
)


def decimal_length(value: Fraction) -> int | None:
    """The significant digits of a decimal that ends; None for one that does not.

    >>> [decimal_length(Fraction(value)) for value in ("0.0125", "23000", "1/3")]
    [3, 2, None]
    """
    places = value.denominator.bit_length()
    if pow(10, places, value.denominator):
        return None
    digits = rounded(value, value.numerator.bit_length() + places).as_tuple().digits
    return max(len(bytes(digits).rstrip(b"\0")), 1)
