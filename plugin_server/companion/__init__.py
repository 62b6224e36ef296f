"""The Claude Code plugin: its files, and the answers to its hooks."""
