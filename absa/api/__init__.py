"""The public functions, one a file, and the request and the run that two of them share."""
