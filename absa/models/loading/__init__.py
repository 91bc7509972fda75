"""From a name, a folder, an object or a function to a model."""
