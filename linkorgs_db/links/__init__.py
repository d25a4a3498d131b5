"""Saved links and overrides."""
