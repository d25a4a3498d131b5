"""One module per source of aliases."""
