"""Extractors find aspect-sentiment words, and saliency is aggregated over them."""
