"""The `linkorgs` command."""
