"""Practice problems, and a class's set of them.

settings    what the data are about, from settings.toml
dice        random choices that never change for a seed and a student
samples     pairs that suit hand arithmetic, near a chosen r
questions   what is asked, with each answer and its working
kinds       one function for each kind of problem
problem     one problem as a sheet, as a key, and marked
roster      the students' names
class_set   sheets, keys and the answer grid, and their files
"""
