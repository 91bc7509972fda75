"""Agreement with human rationales, and statistics over runs."""
