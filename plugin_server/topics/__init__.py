"""Filing sessions under topics."""
