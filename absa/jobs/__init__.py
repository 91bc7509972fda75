"""Units of work, and the store that keeps the finished ones."""
