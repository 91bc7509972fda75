"""Aspect-sentiment words: finding them, and aggregating saliency over them."""
