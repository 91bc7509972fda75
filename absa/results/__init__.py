"""What the public functions return, and its files."""
