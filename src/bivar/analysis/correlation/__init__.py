"""Pearson, Spearman and Kendall: for two variables, given a third, and for a whole table."""
