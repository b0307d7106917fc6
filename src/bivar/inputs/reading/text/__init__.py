"""Text to rows of cells."""
