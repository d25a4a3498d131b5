"""One module per command. Each has `add_to(commands)` and imports its work only when it runs."""
