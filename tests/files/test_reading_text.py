"""Delimited text as people save it gives the clean file's table, or a message that names the cause."""

import gzip
import os
import threading

import pytest

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.options import ReadOptions
from linkorgs_db.files.reading import open_table, read_table

CLEAN = 'id,name,country\n007,"Acme, Inc.",US\n1E5,Société Générale,FR\n3,NA,\n'
ROWS = {
    "id": ["007", "1E5", "3"],
    "name": ["Acme, Inc.", "Société Générale", "NA"],
    "country": ["US", "FR", None],
}
SEMICOLONS = "id;name;country\n007;Acme, Inc.;US\n1E5;Société Générale;FR\n3;NA;\n"

FORMS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "pipes": SEMICOLONS.replace(";", "|"),
    "sep line": "sep=;\r\n" + SEMICOLONS,
    "byte-order mark": "\ufeff" + CLEAN.replace("id", '"id"'),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "gzip": gzip.compress(CLEAN.encode("utf-16")),
    "title": "Customers\n" + CLEAN,
    "title with a comma": "Customers, March 2024\n\n" + CLEAN,
    "padded title": "Customer list,,\n,,\n" + CLEAN,
    "export details": "Company;Acme Ltd\nExported;2024-01-02\n\n" + SEMICOLONS,
    "empty rows": CLEAN.replace("US\n", "US\n\n   \n,,\n") + ",,\n\n",
    "stray spaces in headers": CLEAN.replace("id,name,country", " id ,name ,country "),
    "a space after each comma": CLEAN.replace(",", ", ").replace(",  ", ", "),
    "an empty last column": CLEAN.replace("\n", ",\n"),
    "a short row": CLEAN.replace("NA,", "NA"),
    "a row with spare commas": CLEAN.replace("FR", "FR,,"),
    "an unquoted comma": CLEAN.replace('"', ""),
}


@pytest.fixture
def save(tmp_path):
    def save(content):
        path = tmp_path / "in.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_table(save, form):
    assert read_table(save(FORMS[form])).to_pydict() == ROWS


@pytest.mark.parametrize(
    "header", ["name", "Company Name", "who", "My list\n\nname", "My list\nBy: me\nname"]
)
@pytest.mark.parametrize(
    "names",
    [
        ["Acme, Inc.", "Globex, LLC", "Initech, Ltd."],
        ["Ford Motor, Company", "Smith, Jones, and Co.", "Plain"],
        ["Plain", "ACME,INC.", "A; B", "Other", '"Best" Foods', '12" Pizza'],
    ],
)
def test_one_column_keeps_its_commas(save, header, names):
    table = read_table(save("\n".join([header, *names])))
    assert table.to_pydict() == {header.splitlines()[-1]: names}


def test_a_quoted_blank_is_a_row_of_a_single_column(save):
    assert read_table(save('name\nAcme\n""\n\nGlobex\n'))["name"].to_pylist() == ["Acme", None, "Globex"]


def test_values_are_spelled_as_they_came(save):
    table = read_table(save('id,name\n1, Acme \n2,"two\r\nlines"\n3,null\n4,"Best" Foods\n"5,0","A" B\n'))
    assert table["name"].to_pylist() == [" Acme ", "two\r\nlines", "null", '"Best" Foods', '"A" B']
    assert table["id"][4].as_py() == "5,0"


def test_empty_and_repeated_headers_are_named(save):
    table = read_table(save(",name,Name,name_2\n0,a,b,c\n"))
    assert table.column_names == ["column_1", "name", "Name_3", "name_2"]


def test_unfamiliar_headers_are_found_under_a_title(save, capsys):
    assert read_table(save("Report\nx,y\n1,Acme\n2,Globex\n")).column_names == ["x", "y"]
    assert "line 2" in capsys.readouterr().err


def test_a_value_that_looks_like_a_header_is_data(save):
    assert read_table(save("x,y\nAcme,Company\nMIT,Institution\n")).num_rows == 2


def test_a_list_without_a_header(save, capsys):
    path = save("Acme\nGlobex\n")
    read_table(path)
    assert "--header-line 0" in capsys.readouterr().err
    assert read_table(path, ReadOptions(header_line=0)).to_pydict() == {"column_1": ["Acme", "Globex"]}


def test_options_settle_what_content_cannot(save):
    path = save("a:b\nid:name\n1:Plzeň\n".encode("cp1250"))
    options = ReadOptions(encoding="windows-1250", delimiter=":", header_line=2)
    assert read_table(path, options).to_pydict() == {"id": ["1"], "name": ["Plzeň"]}


def test_a_guessed_encoding_is_reported(save, capsys):
    read_table(save(CLEAN.encode("cp1252")))
    assert "--encoding" in capsys.readouterr().err


def test_a_header_alone_is_an_empty_table(save):
    assert read_table(save("id;name\n")).to_pydict() == {"id": [], "name": []}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        (CLEAN + "4,a,b,c\n", {}, "line 5: 4 cells under 3 headers"),
        (CLEAN + '4,"open,US\n5,b,US\n', {}, "line 5: a quote is opened"),
        (CLEAN.encode("cp1252"), {"encoding": "utf-8"}, "--encoding"),
        ("name\nA\ud800\n".encode("utf-16", "surrogatepass"), {}, "--encoding"),
        (CLEAN, {"encoding": "klingon"}, "unknown encoding"),
        (CLEAN, {"header_line": 9}, "line 9"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], {}, "cannot read"),
        (b"\x7fELF\x02\x01\x01\x00\x00\x00" + bytes(100), {}, "is not text.*Give CSV"),
    ],
)
def test_refusals_name_the_cause(save, content, options, message):
    with pytest.raises(LinkOrgsError, match=message):
        read_table(save(content), ReadOptions(**options))


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(LinkOrgsError, match="No such file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(LinkOrgsError, match="an empty folder"):
        read_table(tmp_path)


def test_a_named_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[gzip.compress(CLEAN.encode())], daemon=True).start()
    assert read_table(pipe).to_pydict() == ROWS


def test_places_count_titles_blank_lines_and_line_breaks(save):
    with open_table(save('Title\n\nid,name\n1,"a\nb"\n\n2,c\n')) as file:
        assert [file.place(row).rpartition(", ")[2] for row in (0, 1)] == ["line 4", "line 7"]


def test_a_large_file_comes_in_batches(save):
    with open_table(save("id,name\n" + '1,"Acme, Inc."\n' * 200_000 + "2,last\n")) as file:
        sizes = [batch.num_rows for batch in file.batches()]
        assert len(sizes) > 1
        assert sum(sizes) == 200_001
        assert file.place(200_000).endswith("line 200002")
