"""Rows to Sums."""
