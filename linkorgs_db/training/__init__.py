"""Fitting a model. Nothing here is imported when matching."""
