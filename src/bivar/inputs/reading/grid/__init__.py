"""Rows of cells to a table: its header, its data and its footer."""
