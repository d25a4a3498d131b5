"""Installs, inspects and removes schema linkorgs."""
