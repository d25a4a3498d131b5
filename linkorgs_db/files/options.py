"""What a user can say about a file that its content leaves open."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    sheet: str | None = None
    delimiter: str | None = None
    # Counted from 1, as an editor or a spreadsheet shows it; 0 says that there is no header.
    header_line: int | None = None
