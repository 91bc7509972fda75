"""The method `search` builds a ranking by checking candidates on the model itself."""
