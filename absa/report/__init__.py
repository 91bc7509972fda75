"""Figures and tables of a finished study."""
