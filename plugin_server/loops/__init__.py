"""Sessions that run on a schedule."""
