"""From words and masks to batches of token ids."""
