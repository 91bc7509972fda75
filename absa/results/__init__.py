"""The public functions return these results."""
