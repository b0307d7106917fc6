"""Files and pasted text to Tables.

    sources     a path or bytes, by what it holds:  text, large (long text), workbook, parquet
    separators  lines to rows, with `aligned` for spaces and `pasted` for pairs and sideways rows
    layout      which rows are the table, with `header` and `footer`
    cells       a column's cells to exact values, with `numbers` and `times`

Long text is cut into `chunks`, which Polars divides (`plain`) and converts (`bulk`) by those same
rules. `parts` joins batches, and `several` joins files.
"""

from bivar.inputs.reading.options import ReadOptions
from bivar.inputs.reading.pasted import read_list, read_value
from bivar.inputs.reading.sources import read_bytes, read_file, read_text

__all__ = ["ReadOptions", "read_bytes", "read_file", "read_list", "read_text", "read_value"]
