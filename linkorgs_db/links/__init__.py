"""Saved links, overrides and the review page."""
