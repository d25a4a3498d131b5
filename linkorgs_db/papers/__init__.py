"""The papers' algorithms: their joins, their two clusterings and their transformer."""
