"""What calls to forges and pagers have in common."""
