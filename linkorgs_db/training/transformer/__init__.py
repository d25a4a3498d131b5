"""The papers' transformer."""
