"""What each stage does, in terms of the layers below."""
