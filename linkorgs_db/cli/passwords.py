"""Hides passwords in messages that quote the command line, as when a URL is given in the wrong place."""

import re
from collections.abc import Iterable

_PASSWORDS = [
    re.compile(r"(:/+[^:/]*:)(.+)(@)", re.DOTALL),
    re.compile(r"(password\s*=\s*)('(?:\\.|[^'\\])*'|.+?(?=\s+\w+\s*=|$))()", re.IGNORECASE),
]


def hide_passwords(message: str, arguments: Iterable[str]) -> str:
    """Only text that follows `user:` or `password=` is hidden; blanking it elsewhere would give it away."""
    for argument in arguments:
        for pattern in _PASSWORDS:
            for before, password, after in pattern.findall(argument):
                before = before.lstrip(":/")  # As a path, a URL loses a slash.
                for spelling in (password, repr(password)[1:-1], re.sub("/+", "/", password)):
                    message = message.replace(before + spelling + after, f"{before}***{after}")
    return message
