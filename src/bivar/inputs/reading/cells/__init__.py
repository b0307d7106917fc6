"""The text of a cell to an exact number or time."""
