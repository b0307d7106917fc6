"""One pool of threads for every kernel. Kernels release the GIL, so threads are enough."""

import os
import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import copy_context
from functools import cache
from typing import Any, TypeVar

from bivar.core.errors import BivarError, quoted

HAS_THREADS = sys.platform != "emscripten"  # A browser cannot start one.

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


def thread_count() -> int:
    """BIVAR_THREADS, or else the number of cores that this process may use."""
    if not HAS_THREADS:
        return 1
    if chosen := os.environ.get("BIVAR_THREADS"):
        if not chosen.isdecimal() or not 0 < int(chosen[:9]) <= 1024:
            raise BivarError(f"BIVAR_THREADS is {quoted(chosen)}. Set it to 1 to 1024.")
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def pieces(start: int, stop: int, size: int) -> list[slice]:
    """Cut a range of rows into tasks."""
    return [slice(at, min(at + size, stop)) for at in range(start, stop, size)]


def in_parallel(work: Callable[[Task], Outcome], tasks: Sequence[Task]) -> list[Outcome]:
    """`[work(task) for task in tasks]` on all threads. The earliest failing task's error is raised.

    The caller works too, so a busy pool can slow a call but never block it.
    """
    helpers = min(thread_count(), len(tasks)) - 1 if len(tasks) > 1 else 0
    if not helpers:
        return [work(task) for task in tasks]
    waiting = deque(enumerate(tasks))
    outcomes: dict[int, Outcome] = {}
    failures: dict[int, Exception] = {}

    def drain() -> None:
        with suppress(IndexError):  # Nothing is left to take.
            while not failures:
                position, task = waiting.popleft()
                try:
                    outcomes[position] = work(task)
                except Exception as error:
                    failures[position] = error

    started = [_pool().submit(copy_context().run, drain) for _ in range(helpers)]
    try:
        drain()
    finally:
        waiting.clear()
        for future in started:
            if not future.cancel():
                future.result()
    if failures:
        raise failures[min(failures)]
    return [outcomes[position] for position in range(len(tasks))]


@cache
def _pool() -> Any:
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(1024, "bivar")  # Threads start only as they are needed.


if hasattr(os, "register_at_fork"):  # A child has none of its parent's threads.
    os.register_at_fork(after_in_child=_pool.cache_clear)
