"""Models: their files, and their place in a database."""
