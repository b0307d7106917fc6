from bivar.inputs.reading.grid.table import SmallTable as SmallTable
