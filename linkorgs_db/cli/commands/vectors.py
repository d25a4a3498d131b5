"""`linkorgs vectors`: export the active encoder's vectors."""

from argparse import Namespace
from contextlib import nullcontext
from typing import Any

from linkorgs_db.cli.arguments import add_database, add_resources
from linkorgs_db.cli.file_arguments import add_file_options, add_output, read_options
from linkorgs_db.progress import progress, report

BATCH_NAMES = 50_000


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "vectors",
        help="export the vectors of a column of names",
        description="Write name, vector and model_version for each distinct name, by the active encoder.",
    )
    parser.add_argument("input", metavar="INPUT", help="a file, or a table in --db")
    parser.add_argument("--on", metavar="COL", help="the column of names")
    add_output(parser)
    add_database(parser)
    add_resources(parser)
    add_file_options(parser)
    parser.set_defaults(run=run)


def run(args: Namespace) -> None:
    import pyarrow as pa

    from linkorgs_db.engines import matcher_for, open_database
    from linkorgs_db.files.writing import check_output, write_table
    from linkorgs_db.tables.inputs import open_input
    from linkorgs_db.tables.sides import SideColumns, read_side

    check_output(args.output, [args.input, args.db])
    schema = pa.schema({"name": pa.string(), "vector": pa.list_(pa.float32()), "model_version": pa.string()})
    with open_database(args.db, read_only=True) if args.db else nullcontext() as database:
        columns = SideColumns(args.on)
        with open_input(database, args.input, read_options(args), columns.given) as file:
            names = read_side(file, columns, "--on").names["name"].unique().drop_null().sort()
        matcher = matcher_for(database, threads=args.threads, memory_limit=args.memory_limit)
        with progress("Exporting", len(names), "names") as advance:

            def batch(start: int) -> pa.RecordBatch:
                some = names.slice(start, BATCH_NAMES)
                vectors = matcher.embed(some)
                advance(len(some))
                rows = pa.record_batch([some, vectors, [matcher.model.version] * len(some)], schema=schema)
                return rows.filter(vectors.is_valid())

            batches = map(batch, range(0, len(names), BATCH_NAMES))
            write_table(pa.RecordBatchReader.from_batches(schema, batches), args.output)
    report(f"Exported the vectors of model {matcher.model.version}. Blanks and placeholders have none.")
