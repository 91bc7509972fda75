"""The functions that jobs run. They stand apart, because a job is keyed by the code it imports."""
