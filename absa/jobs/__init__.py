"""A job is a unit of work, and the store keeps the finished ones."""
