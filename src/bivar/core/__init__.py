"""Sums, Moments and the formulas over them. No input or output."""
