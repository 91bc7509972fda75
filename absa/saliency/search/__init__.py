"""A ranking that the model itself has checked."""
