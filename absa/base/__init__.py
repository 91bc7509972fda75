"""Small tools that every layer uses: errors, stored files, seeds and progress."""
