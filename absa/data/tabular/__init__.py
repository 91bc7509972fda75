"""A user's own tables, with one opinion a row."""
