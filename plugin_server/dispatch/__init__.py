"""Handing a task to a new session in a worktree of its own."""
