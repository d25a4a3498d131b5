"""`linkorgs sql`"""

import sys
from argparse import Namespace
from typing import TYPE_CHECKING, Any, cast

from linkorgs_db.cli.arguments import add_command, add_resources, open_db
from linkorgs_db.cli.file_arguments import add_output
from linkorgs_db.errors import LinkOrgsError

if TYPE_CHECKING:
    from linkorgs_db.engines.postgres import Postgres


def add_to(commands: Any) -> None:
    more = (
        "Prints the last statement's rows: a table on a terminal, and CSV when piped. "
        "Without --db it runs in an empty DuckDB, which can read files: FROM 'names.csv'."
    )
    parser = add_command(commands, "sql", run, "run SQL with the linkorgs functions", more, needs_db=False)
    parser.add_argument("query", metavar="QUERY", help="one or more statements, or - to read standard input")
    add_output(parser)
    add_resources(parser)


def run(options: Namespace) -> None:
    from linkorgs_db.cli.printing import print_rows
    from linkorgs_db.engines.duckdb import only_reads
    from linkorgs_db.engines.state import read_state
    from linkorgs_db.engines.targets import engine_of
    from linkorgs_db.files.writing import check_output, write_table

    query = _read_query(options.query)
    on_duckdb = engine_of(options.db) == "duckdb"
    reading = on_duckdb and only_reads(query)
    check_output(options.output, inputs=[options.db] if options.db and on_duckdb else [])
    with open_db(options, read_only=reading) as database:  # Readers can share a file.
        if not on_duckdb and (state := read_state(database)):
            rows = cast("Postgres", database).fetch_script(query, state.function_schema)
        else:
            rows = database.fetch(query)
    # DuckDB answers a statement that has no rows with one of these columns; Postgres with none.
    if not rows.num_columns or (on_duckdb and not reading and rows.column_names in (["Count"], ["Success"])):
        return
    if options.output:
        write_table(rows, options.output)
    else:
        print_rows(rows)


def _read_query(argument: str) -> str:
    try:
        text = sys.stdin.buffer.read() if argument == "-" else argument.encode()
        query = text.decode("utf-8-sig")
    except UnicodeError:
        raise LinkOrgsError("the query is not valid UTF-8") from None
    if not query.strip():
        raise LinkOrgsError("the query is empty")
    return query
