"""Rank statistics, their intervals, and paired comparisons."""
