"""Pure functions from facts to what a session needs. No I/O."""
