"""What needs the rows again, and not only their sums."""
