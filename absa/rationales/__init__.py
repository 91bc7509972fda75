"""Scores become rankings here, and rankings become rationales and masks."""
