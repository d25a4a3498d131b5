"""One module per source. Each has `licence(request)`, and `read(request)`, which yields tables (rows.py)."""
