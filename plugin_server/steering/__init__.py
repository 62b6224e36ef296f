"""What the server does to sessions, always through CloudCLI."""
