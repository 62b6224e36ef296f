"""What agents and the shell ask for. Each request runs in the server, or with none in the command itself."""
