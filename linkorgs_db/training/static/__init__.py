"""The default n-gram encoder."""
