"""Saliency methods give each word of a text a score."""
