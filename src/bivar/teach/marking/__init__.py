"""Marking a student's answers.

typed       an answer's text, and the values that it would be right for
exercise    the problem, its exact working, and the names of its answers
slips       the one table of usual slips, over teach's relations
diagnosis   the slips and the earlier answers that would give a wrong answer
marks       each verdict in words, and all of them as a document
"""
