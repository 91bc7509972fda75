"""From scores to chosen words to masks."""
