"""Alembic revisions for the tables, on both engines."""
