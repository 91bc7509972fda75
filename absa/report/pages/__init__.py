"""The HTML and Markdown pages."""
