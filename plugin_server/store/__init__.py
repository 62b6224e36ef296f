"""What people entered, in SQLite."""
