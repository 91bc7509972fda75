"""Every layer uses these small tools for errors, stored files, seeds and progress."""
