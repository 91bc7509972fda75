"""Removing what an audit has found: from the training data, or from a transformer itself."""
