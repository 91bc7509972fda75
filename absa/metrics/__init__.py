"""Faithfulness, agreement with human rationales, and statistics."""
