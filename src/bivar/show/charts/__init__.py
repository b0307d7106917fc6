"""Charts as Vega-Lite specifications: one for the notebook, the files and the browser."""
