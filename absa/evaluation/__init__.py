"""Measures of a rationale, and the comparison of methods on them."""
