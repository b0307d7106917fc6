"""Many fits at once, for groups and windows: rows to Moments as arrays, and on to columns.

Large inputs go through kernels that bound their own rounding. A fit whose bound does not leave
12 digits is marked as doubtful and done again in integers, which is how small inputs are done.
"""
