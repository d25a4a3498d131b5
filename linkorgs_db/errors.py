class LinkOrgsError(Exception):
    """A fault that the user can fix. The message is one line that names the cause."""
