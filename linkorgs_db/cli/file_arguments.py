"""The flags of every command that reads or writes a file."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import fields

from linkorgs_db.files.options import ReadOptions


def add_file_options(parser: ArgumentParser, sides: bool = False) -> None:
    """With `sides`, each flag also has a --left- and a --right- form."""
    note = "Write --left-sheet, --right-encoding and so on to set one side only." if sides else None
    group = parser.add_argument_group("reading files", note)
    flags: list[tuple[str, str, Callable[[str], object], str]] = [
        ("encoding", "NAME", str, "such as windows-1250 (default: detected)"),
        ("sheet", "NAME", str, "the sheet to read in a workbook that has several"),
        ("delimiter", "CHARACTER", _delimiter, "what separates cells, or 'tab' (default: detected)"),
        ("header-line", "N", _line, "the line that holds the headers, or 0 for none (default: detected)"),
    ]
    for name, metavar, parse, description in flags:
        group.add_argument(f"--{name}", metavar=metavar, type=parse, help=description)
        for side in ("left", "right") if sides else ():
            group.add_argument(f"--{side}-{name}", type=parse, help=SUPPRESS)


def read_options(args: Namespace, side: str | None = None) -> ReadOptions:
    values = {}
    for field in fields(ReadOptions):
        own = getattr(args, f"{side}_{field.name}", None)
        values[field.name] = getattr(args, field.name) if own is None else own
    return ReadOptions(**values)


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="a .csv, .tsv, .csv.gz, .parquet or .xlsx file (default: CSV on standard output)",
    )


def _delimiter(text: str) -> str:
    character = "\t" if text.lower() in ("tab", "\\t") else text
    if len(character) != 1 or character in '" \r\n':
        raise ArgumentTypeError("give one character other than a quote or a space, or 'tab'")
    return character


def _line(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError("give a line number, or 0 for no header")
    return int(text)
