"""Files in, examples out: words, one reader a format, splits and pinned downloads."""
