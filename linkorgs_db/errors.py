class LinkOrgsError(Exception):
    """A fault that the user can fix. The message is one line that names the cause."""


class DatabaseError(LinkOrgsError):
    """The database refused a statement or a connection. The driver's error is the cause."""
