"""Where a request's work runs."""

from collections.abc import Callable
from typing import TypeVar

from fastapi.concurrency import run_in_threadpool

Result = TypeVar("Result")


async def in_turn(is_small: bool, work: Callable[[], Result]) -> Result:
    """Small jobs queue on the event loop, and long ones go to a thread so as not to hold it.

    A queue answers a whole class sooner than threads that contend for the interpreter.
    """
    return work() if is_small else await run_in_threadpool(work)
