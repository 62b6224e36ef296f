"""The server that pages and commands talk to."""
