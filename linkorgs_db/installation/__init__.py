"""Installs, upgrades, describes and removes schema linkorgs."""
