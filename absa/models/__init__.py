"""Classifiers and taggers: tokens, networks, batching and training."""
