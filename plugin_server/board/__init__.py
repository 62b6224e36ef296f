"""The live model: watch, re-read what changed, publish differences."""
