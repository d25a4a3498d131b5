"""Groups the names of one column by organization."""
