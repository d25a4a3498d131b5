"""Reads the objects that R saved, whatever the encoding of their strings."""

import warnings
from typing import IO, Any

import rdata


class _Converter(rdata.conversion.SimpleConverter):
    def _convert_next(self, data: Any) -> Any:
        """rdata leaves as bytes a string that the file's encoding does not cover, and then fails on it."""
        value = super()._convert_next(data)
        if not isinstance(value, bytes):
            return value
        try:
            return value.decode()
        except UnicodeDecodeError:
            # A NUL has the row rejected and counted. The rest keeps a factor's levels distinct.
            return f"{value!r}\0?"


def read_objects(stream: IO[bytes]) -> dict[str, Any]:
    with warnings.catch_warnings():
        # rdata warns that it reads a data.table as a data.frame, and of each string that it cannot decode.
        warnings.simplefilter("ignore")
        return _Converter().convert(rdata.parser.parse_data(stream.read(), extension=".rda"))
