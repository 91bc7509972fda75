"""The evaluate stage, with a module for each file of metrics."""
