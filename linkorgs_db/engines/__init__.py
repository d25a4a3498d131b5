"""The two database adapters."""
