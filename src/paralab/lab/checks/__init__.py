"""A module for each lab, with a check for each task. They hold cases, and no solution."""
