"""The dataclasses of the package's inner types, which mypy alone keeps from being changed.

A frozen dataclass takes four times as long to define and three to make: a sixth of the command's
time on a small file, and of a small fit's. The results that users hold are still frozen.
"""

from dataclasses import dataclass, field, fields
from typing import Any, TypeVar, dataclass_transform

Class = TypeVar("Class", bound=type)


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def struct(cls: Class) -> Class:
    """Make a dataclass that is equal only to itself."""
    return dataclass(eq=False, repr=False)(cls)  # type: ignore[return-value]


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def value_struct(cls: Class) -> Class:
    """Make a dataclass that compares, hashes and prints by all its fields."""
    made: Any = struct(cls)
    names = [one.name for one in fields(made)]

    def read(self: Any) -> tuple[Any, ...]:
        return tuple([getattr(self, name) for name in names])

    made.__eq__ = lambda self, other: type(other) is type(self) and read(self) == read(other)
    made.__hash__ = lambda self: hash(read(self))
    made.__repr__ = lambda self: f"{type(self).__name__}({', '.join(map(repr, read(self)))})"
    return cls
