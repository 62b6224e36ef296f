"""Readers of outside records. They give plain facts and hold no opinions."""
