"""Where a result goes, and in which format."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from bivar.core.errors import BivarError, quoted, require_choice
from bivar.core.files import find_inputs, require_writable, resolve_path, save
from bivar.core.notes import Option
from bivar.core.records import json_value
from bivar.core.structs import struct
from bivar.show import document
from bivar.show.blocks import Block, Figure
from bivar.show.charts.chart import Chart, chart_format
from bivar.show.document import Document
from bivar.show.numbers import require_digits
from bivar.show.tables import SAVED_ROWS, SHOWN_ROWS

FORMAT_OF = document.FORMAT_OF | {".json": "json", ".csv": "csv", ".parquet": "parquet"}


@struct
class Destination:
    """Standard output or a file. It is checked before any work is done."""

    format: str
    path: Path | None
    digits: int
    plot: Path | None = None

    @classmethod
    def of(
        cls,
        format: str | None,
        path: Path | None,
        digits: int,
        *inputs: str | None,
        plot: Path | None = None,
    ) -> "Destination":
        """From --format, -o, --digits and --plot, and the files that must not be overwritten."""
        for name in filter(None, inputs):
            find_inputs(_STANDARD_INPUT if name == "-" else name)
        if path is not None:
            require_writable(path)
            if not (format := format or FORMAT_OF.get(path.suffix.lower())):
                raise BivarError(
                    f"{quoted(path, 200)} names no format. End it with one of "
                    f"{', '.join(FORMAT_OF)}, or add --format."
                )
        require_choice("--format", format or "text", dict.fromkeys(FORMAT_OF.values()))
        require_digits(digits)
        if plot is not None:
            chart_format(plot)
            require_writable(plot)
            cls("text", path, digits).require_other(plot, "--plot")
        return cls(format or "text", path, digits, plot)

    def require_other(self, path: Path, flag: str) -> None:
        """Refuse a file that something else is to be written to."""
        for other, name in ((self.path, "-o"), (self.plot, "--plot")):
            if other and resolve_path(other).resolve() == resolve_path(path).resolve():
                raise BivarError(f"{flag} and {name} name the same file. Give each its own.")

    def require_plot(self, options: Iterable[str]) -> None:
        """Refuse a figure's options where no figure is drawn."""
        for name in options:
            if not (self.plot or self.has_figures):
                raise BivarError(Option(name), " needs --plot. Add that, or leave it out.")

    @property
    def has_figures(self) -> bool:
        """Whether the format is that of a whole report."""
        return self.format != "text" and self.format in document.FORMATS

    @property
    def most_rows(self) -> int:
        """Of a table in a document."""
        return SHOWN_ROWS if self.path is None else SAVED_ROWS

    @property
    def is_terminal(self) -> bool:
        """Whether a person is reading the text as it is printed."""
        return self.format == "text" and self.path is None and sys.stdout.isatty()

    @property
    def is_table(self) -> bool:
        """Whether the format holds rows and nothing else."""
        return self.format in ("csv", "parquet")

    def write(self, blocks: Callable[[], Sequence[Block]], values: Callable[[], Any]) -> None:
        """A result as a document, or as JSON. Only the one that is wanted is made."""
        if self.format == "json":
            self.write_json(values())
        elif self.format in document.FORMATS:
            self.write_document(blocks())
        else:
            raise BivarError(f"This result is no table, so it has no {self.format} form. Try json.")

    def show(
        self, summary: Callable[[], Document], values: Callable[[], Any], chart: Callable[[], Chart]
    ) -> None:
        """A result and its --plot. In the formats that hold figures, the chart follows the text."""
        chart = cache(chart)

        def blocks() -> list[Block]:
            figures = (
                [] if self.format == "text" else [Figure(chart(), chart().spec["description"])]
            )
            return [*summary().blocks, *figures]

        if self.format in ("json", *document.FORMATS):
            self.draw(chart)
        self.write(blocks, values)

    def draw(self, chart: Callable[[], Chart]) -> None:
        """The chart, if --plot asks for one."""
        if self.plot is not None:
            chart().save(self.plot)

    def write_json(self, values: Any) -> None:
        """Results as JSON, with null for what is undefined."""
        self.write_text(json.dumps(json_value(values), indent=2, allow_nan=False))

    def write_document(self, blocks: Sequence[Block]) -> None:
        """Blocks in the chosen format."""
        whole = Document(blocks, self.digits)
        if self.path is not None:
            whole.save(self.path, self.format)
        elif self.is_terminal:
            from rich.console import Console

            Console().print(whole, crop=False)
        else:
            print(whole.render(self.format))

    def write_text(self, text: str) -> None:
        """Text that is already in the chosen format."""
        if self.path is None:
            print(text)
        else:
            save(self.path, text + "\n")


_STANDARD_INPUT = "/dev/stdin"  # The same file as the input, when that is redirected from one.
