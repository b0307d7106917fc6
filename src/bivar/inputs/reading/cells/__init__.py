"""The text of a cell to an exact number or time."""

from bivar.inputs.reading.cells.columns import ColumnReader as ColumnReader
from bivar.inputs.reading.cells.kinds import NO_LABEL as NO_LABEL
from bivar.inputs.reading.cells.kinds import holds_numbers as holds_numbers
