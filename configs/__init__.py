"""Ready tournaments."""
