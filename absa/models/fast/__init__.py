"""A quicker route through the encoders that are fully known."""
