"""Code that numba compiles. Importing any of it loads the compiler, so only large inputs do."""
