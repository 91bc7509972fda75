"""How many words a text's rationale has, by one rule a file."""
