"""One score a word, by one method a file."""
