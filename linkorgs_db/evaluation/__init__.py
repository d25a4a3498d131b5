"""Measures links against known answers, over distinct pairs of names."""
