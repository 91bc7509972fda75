"""Research formats, one a file."""
