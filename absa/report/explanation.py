"""Pickles from earlier releases look for `Explanation` in this module."""

from absa.results.explanation import Explanation

__all__ = ["Explanation"]
