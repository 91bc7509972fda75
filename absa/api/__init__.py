"""The public functions, one a file. Each imports its heavy parts when it is called."""
