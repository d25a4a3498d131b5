"""The kinds of file that are read, and names for those that are not."""

import re

from linkorgs_db.errors import LinkOrgsError

HEAD_BYTES = 512
PARQUET_SIGNATURE = b"PAR1\x15"
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"

# Each pattern is long enough that no header of a text file begins with it.
_UNREADABLE = {
    "a Stata file": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "an SPSS file": rb"\$FL[23]@\(#\)",
    "a SAS file": rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}",
    "an R data file (RDS or RData)": rb"RD[XAB][23]\n|X\n\x00\x00\x00|A\n[23]\n\d{6}\n\d{6}\n",
    "a Feather or Arrow file": rb"ARROW1\x00|FEA1\x00|\xff{4}..\x00\x00",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "a DuckDB database, which goes after --db": rb".{8}DUCK.\x00",
    "an SQLite database": rb"SQLite format 3\x00",
    "compressed with bzip2": rb"BZh[1-9]1AY&SY",
    "compressed with xz": rb"\xfd7zXZ\x00",
    "compressed with Zstandard": rb"\x28\xb5\x2f\xfd",
    "a 7z archive": rb"7z\xbc\xaf\x27\x1c",
    "a RAR archive": rb"Rar!\x1a\x07",
    "a tar archive": rb".{257}ustar(\x00|  \x00)",
    "a PDF document": rb"%PDF-\d",
    "XML or HTML": rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)[\s>]",
}


def refuse_unreadable(label: str, head: bytes) -> None:
    for kind, signature in _UNREADABLE.items():
        if re.match(signature, head, re.DOTALL):
            raise wrong_kind(label, kind)


def wrong_kind(label: str, kind: str) -> LinkOrgsError:
    return LinkOrgsError(
        f"{label} is {kind}. Give CSV, Excel, Parquet, JSON Lines or a JSON array of objects "
        "(plain, gzipped or alone in a zip), or a folder of Parquet parts"
    )
