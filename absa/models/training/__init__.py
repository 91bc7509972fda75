"""Training a network, with checkpoints."""
