"""The neural networks of classifiers and extractors."""
