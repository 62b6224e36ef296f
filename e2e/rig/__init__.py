"""Real CloudCLI and real Claude Code on a scratch HOME. Only the model is scripted."""
