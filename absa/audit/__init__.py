"""A user's own model and data: explaining, evaluating, and starting a study."""
