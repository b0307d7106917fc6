"""`@struct`: the dataclass of the package's inner types."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

Class = TypeVar("Class", bound=type)


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def struct(cls: Class) -> Class:
    """Make a dataclass that compares by identity, and that mypy alone keeps from being changed.

    A frozen one takes three times as long to define and to make: a sixth of the command's time on
    a small file, and of a small fit's. Results, and values that are compared, stay frozen.
    """
    return dataclass(eq=False, repr=False)(cls)  # type: ignore[return-value]
