"""CSV and its relatives, read in blocks of whole lines.

`records` defines what a file means. Arrow parses the blocks that leave it nothing to forgive.
"""

import io
import re
from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from itertools import chain
from typing import TextIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from linkorgs_db.files.columns import drop_padding
from linkorgs_db.files.formulas import unguard
from linkorgs_db.files.headers import report_doubts, unique_headers
from linkorgs_db.files.kinds import wrong_kind
from linkorgs_db.files.layout import find_layout
from linkorgs_db.files.options import ReadOptions
from linkorgs_db.files.records import fit_record, read_records
from linkorgs_db.files.source import Source, read_errors
from linkorgs_db.files.table_file import TableFile
from linkorgs_db.limits import MAX_ROW_LENGTH, check_width, long_row_error

BLOCK_CHARACTERS = 1 << 20
_SAMPLE_CHARACTERS = 1 << 18
_BYTE_ORDER_MARK = "\ufeff"

# Some rows, and the line on which each begins.
Block = tuple[pa.RecordBatch, Sequence[int]]


class DelimitedFile(TableFile):
    def __init__(
        self, source: Source, encoding: str, options: ReadOptions, expected: Collection[str]
    ) -> None:
        self.label, self._source, self._encoding = source.label, source, encoding
        with source.open_text(encoding) as text:
            sample = _whole_lines(text, _SAMPLE_CHARACTERS).removeprefix(_BYTE_ORDER_MARK)
        _check_sample(self.label, sample)
        layout = find_layout(self.label, sample, options, expected)
        self._dialect, self._header_line = layout.dialect, layout.header_line
        check_width(len(layout.header.cells), self.label)
        if options.header_line is None:
            report_doubts(self.label, layout.header, layout.skipped_rows, expected)
        headers = unique_headers(cell.strip() for cell in layout.header.cells)
        self.schema = pa.schema((header, pa.string()) for header in headers)
        edge = f"[^{re.escape(self._dialect.delimiter)}\r\n]"
        self._well_quoted = re.compile(f'(?:[^"]++|(?<!{edge})"(?:[^"]++|"")*+"(?!{edge}))*+')

    def batches(self) -> Iterator[pa.RecordBatch]:
        for batch, _ in self._blocks():
            yield pa.record_batch([unguard(column) for column in batch.columns], schema=self.schema)

    def read(self) -> pa.Table:
        return drop_padding(super().read())

    def place(self, row: int) -> str:
        # Only a refusal asks, so reading again is cheaper than remembering every row's line.
        for _, lines in self._blocks():
            if row < len(lines):
                return f"{self.label}, line {lines[row]}"
            row -= len(lines)
        return self.label

    def _blocks(self) -> Iterator[Block]:
        with read_errors(self.label), self._source.open_text(self._encoding) as text:
            line = self._skip_header(text)
            while block := _whole_lines(text, BLOCK_CHARACTERS):
                if (batch := self._parse_regular(block)) is not None:
                    yield batch, range(line, line + batch.num_rows)
                    line += batch.num_rows
                else:
                    batch, lines, line = self._parse_irregular(block, text, line)
                    yield batch, lines

    def _skip_header(self, text: TextIO) -> int:
        if text.read(1) != _BYTE_ORDER_MARK:
            text.seek(0)
        records = read_records(self.label, _lines(text), self._dialect)
        line = 1
        while line <= self._header_line:
            line += len(next(records).lines)
        return line

    def _parse_regular(self, block: str) -> pa.RecordBatch | None:
        """The block's rows, if each line is a plainly quoted row of the right width and none is blank."""
        delimiter = self._dialect.delimiter
        if len(block) > MAX_ROW_LENGTH or block.startswith(_BYTE_ORDER_MARK) or not delimiter.isascii():
            return None
        if (self._dialect.spaced and " " in block) or not self._well_quoted.fullmatch(block):
            return None
        data = block.encode()
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(
                    column_names=self.columns, block_size=len(data) + 1, use_threads=False
                ),
                pyarrow.csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(
                    column_types=self.schema, null_values=[""], strings_can_be_null=True
                ),
            )
        except pa.ArrowInvalid:
            return None
        if table.num_rows != data.count(b"\n") + (not data.endswith(b"\n")):
            return None
        batch = table.combine_chunks().to_batches()[0]
        return None if _has_blank_row(batch) else batch

    def _parse_irregular(
        self, block: str, text: TextIO, first_line: int
    ) -> tuple[pa.RecordBatch, list[int], int]:
        """The block's rows, their lines, and the next line. A quoted cell may run on past the block."""
        block_lines = io.StringIO(block, newline="").readlines()
        rows, lines, next_line = [], [], first_line
        width = len(self.schema)
        for record in read_records(self.label, chain(block_lines, _lines(text)), self._dialect, first_line):
            if (cells := fit_record(self.label, record, self._dialect, width)) is not None:
                rows.append(cells)
                lines.append(record.line)
            next_line += len(record.lines)
            if next_line - first_line >= len(block_lines):
                break
        columns = [pa.array([row[index] or None for row in rows], pa.string()) for index in range(width)]
        return pa.record_batch(columns, schema=self.schema), lines, next_line


def _whole_lines(text: TextIO, size: int) -> str:
    return text.read(size) + text.readline(MAX_ROW_LENGTH + 1)


def _lines(text: TextIO) -> Iterator[str]:
    return iter(lambda: text.readline(MAX_ROW_LENGTH + 1), "")


def _has_blank_row(batch: pa.RecordBatch) -> bool:
    blanks = (pc.or_kleene(pc.is_null(column), pc.utf8_is_space(column)) for column in batch.columns)
    return bool(reduce(pc.and_, blanks).true_count)


def _check_sample(label: str, sample: str) -> None:
    if len(sample) > MAX_ROW_LENGTH:
        lines = io.StringIO(sample[:_SAMPLE_CHARACTERS], newline="").readlines()
        raise long_row_error(f"{label}, line {len(lines)}")
    if re.search(r"[\x00-\x08]", sample[:200].splitlines()[0] if sample else ""):
        raise wrong_kind(label, "not text, or needs --encoding")
