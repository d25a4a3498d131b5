"""`linkorgs vectors`: export the active encoder's vectors."""

from argparse import Namespace
from typing import Any

from linkorgs_db.cli.arguments import add_command, add_resources, linker_for, read_db
from linkorgs_db.cli.file_arguments import add_file_options, add_output
from linkorgs_db.progress import progress, report

BATCH_NAMES = 50_000


def add_to(commands: Any) -> None:
    more = "Writes name, vector and model_version for each distinct name."
    parser = add_command(
        commands, "vectors", run, "export the vectors of a column of names", more, needs_db=False
    )
    parser.add_argument("source", metavar="INPUT", help="a file, or a table in --db")
    parser.add_argument("--on", metavar="COL", help="the column of names")
    add_output(parser)
    add_resources(parser)
    add_file_options(parser)


def run(args: Namespace) -> None:
    import pyarrow as pa

    from linkorgs_db.cli.sides import load_side
    from linkorgs_db.files.writing import check_output, write_table

    check_output(args.output, [args.source, args.db])
    schema = pa.schema({"name": pa.string(), "vector": pa.list_(pa.float32()), "model_version": pa.string()})
    with read_db(args) as database:
        names = load_side(args, None, database).names["name"].unique().drop_null().sort()
        matcher = linker_for(args, database).matcher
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
