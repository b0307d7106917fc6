"""Text that is too long to hold as Python strings. Polars does the plain part of the work."""
