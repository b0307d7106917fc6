"""Worked solutions, the solver, marking and practice sheets."""
