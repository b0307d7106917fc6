"""Relations between named quantities, and all that follows from applying them in turn."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bivar.core.reals import Real
from bivar.core.structs import struct
from bivar.teach.algebra.expressions import Expression, Symbol
from bivar.teach.algebra.rearranging import isolate


@struct
class Relation:
    """target = expression. The name is unique in a table; neighbours may share a title."""

    name: str
    target: str
    expression: Expression
    title: str
    original: "Relation | None" = None  # What it was rearranged from.

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """The names that it reads, in the order in which they are written."""
        return tuple(dict.fromkeys(self.expression.names))

    @cached_property
    def needs(self) -> frozenset[str]:
        """The same as a set, which is quicker to test."""
        return frozenset(self.inputs)

    @cached_property
    def rearrangements(self) -> list["Relation"]:
        """The same relation solved for each input that it fixes."""
        solved = {name: isolate(name, self.expression, Symbol(self.target)) for name in self.inputs}
        return [
            Relation(f"{self.name}:{name}", name, expression, self.title, self)
            for name, expression in solved.items()
            if expression is not None
        ]


@dataclass
class Working:
    """Every known value, and for each that was derived, in order, the relation that gave it."""

    values: dict[str, Real]
    steps: dict[str, Relation] = field(default_factory=dict)

    def behind(self, *names: str, known: Collection[str] = ()) -> set[str]:
        """Return these quantities and all on which they rest, back to what is known."""
        found = set(names)
        for name, step in reversed(self.steps.items()):
            if name in found and name not in known:
                found.update(step.inputs)
        return found

    def sources(self, *names: str) -> set[str]:
        """Return the givens on which these quantities rest."""
        return self.behind(*names) - self.steps.keys()

    def replay(self, name: str, givens: Mapping[str, Real]) -> Real:
        """Work one quantity again, by the same steps, with other values for some on the way."""
        values = dict(givens)

        def value(wanted: str) -> Real:
            if wanted not in values:
                step = self.steps.get(wanted)
                values[wanted] = (
                    step.expression.evaluate({one: value(one) for one in step.inputs})
                    if step
                    else self.values[wanted]
                )
            return values[wanted]

        return value(name)


def chain(
    relations: Sequence[Relation],
    givens: Mapping[str, Real],
    review: Callable[[Working, str], None] | None = None,
) -> Working:
    """Apply the first relation that gives something new, until none does.

    A relation with no value, as where it divides by 0, is passed over. `review` sees each new
    value before anything is built on it, and may pass it over with an ArithmeticError.
    """
    working = Working(dict(givens))
    values, waiting = working.values, [one for one in relations if one.target not in givens]
    known = set(values)
    while ready := next((one for one in waiting if one.needs <= known), None):
        try:
            values[ready.target] = ready.expression.evaluate(values)
            working.steps[ready.target] = ready
            if review:
                review(working, ready.target)
        except ArithmeticError:
            values.pop(ready.target, None)
            working.steps.pop(ready.target, None)
            waiting.remove(ready)
        else:
            known.add(ready.target)
            waiting = [one for one in waiting if one.target != ready.target]
    return working


def reachable(relations: Sequence[Relation], names: Iterable[str]) -> Collection[str]:
    """Return the names that would follow from these, whatever their values."""
    known = set(names)
    while new := {one.target for one in relations if one.needs <= known} - known:
        known |= new
    return known
