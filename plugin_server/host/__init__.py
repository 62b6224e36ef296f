"""All that knows CloudCLI."""
