"""Files are written whole or not at all, and never over the input."""

import glob
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TypeAlias

from bivar.core.errors import BivarError, quoted

FilePath: TypeAlias = str | os.PathLike[str]


def require_writable(path: FilePath, inputs: Sequence[str] = ()) -> None:
    """Refuse a path that cannot be written, or that is one of the inputs (paths or globs)."""
    target, shown = Path(path), quoted(path, 200)
    with _explained(path):
        if target.is_dir():
            raise BivarError(f"{shown} is a folder. Give the name of a file.")
        if not target.parent.is_dir():
            raise BivarError(f"Cannot write {shown}: its folder does not exist. Create it first.")
        matches = (glob.glob(given, recursive=True) for given in inputs)  # noqa: PTH207
        read = (Path(name) for name in chain(inputs, *matches))
        if target.is_file() and any(one.exists() and one.samefile(target) for one in read):
            raise BivarError(f"{shown} is the input. Choose another name for the output.")


@contextmanager
def _explained(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = error.strerror or error
        raise BivarError(f"Cannot write {quoted(path, 200)}: {reason}. Try elsewhere.") from None


@contextmanager
def writing(path: FilePath, inputs: Sequence[str] = ()) -> Iterator[Path]:
    """A scratch file to write, which takes the path's place only if the block finishes."""
    require_writable(path, inputs)
    with _explained(path):
        if Path(path).exists() and not Path(path).is_file():  # A device or a pipe.
            yield Path(path)
            return
        target = Path(path).resolve()
        scratch = target.with_name(f".bivar-{os.urandom(6).hex()}{target.suffix}")
        try:
            yield scratch
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


def save(path: FilePath, content: str | bytes, inputs: Sequence[str] = ()) -> None:
    """Write bytes, or text as UTF-8."""
    with writing(path, inputs) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)
