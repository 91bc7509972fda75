"""A value an example, by one family of measures a file."""
