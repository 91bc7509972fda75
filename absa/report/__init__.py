"""Figures, tables and pages: of a study, and of explanations."""
