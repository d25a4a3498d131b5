"""`linkorgs train`: make a model from the aliases and decisions in a database."""

from __future__ import annotations

import os
from argparse import ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from linkorgs_db.cli.arguments import add_database, positive_integer
from linkorgs_db.cli.file_arguments import add_file_options, read_options
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.progress import report

if TYPE_CHECKING:
    from linkorgs_db.training.recipes import Recipes
    from linkorgs_db.training.trials import Trained

EPOCHS, STEPS, PRETRAINED = 5, 2000, "sentence-transformers/LaBSE"
ENCODER_OPTIONS = {
    "ngram": ("epochs",),
    "transformer": ("steps", "checkpoint"),
    "transfer": ("pretrained",),
    "vectors": ("vectors",),
}


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "train",
        help="tune the model on your own data, or add a heavy encoder",
        description="Make a model, store it in the database, and print its scores before and after.",
    )
    add = parser.add_argument
    add("--encoder", choices=ENCODER_OPTIONS, default="ngram", help="default: ngram")
    add("--name", help="what `linkorgs model use` calls the model (default: the encoder's kind)")
    add("--base", default="bundled", metavar="MODEL", help="the model to start from (default: bundled)")
    add("--use", action="store_true", help="also make it the active model")
    add("-o", "--output", type=Path, metavar="FOLDER", help="also write the model to this new folder")
    add("--seed", type=_seed, default=0, metavar="N", help="default: 0")
    add(
        "--epochs",
        type=positive_integer,
        metavar="N",
        help=f"ngram: passes over your pairs (default: {EPOCHS})",
    )
    add("--steps", type=positive_integer, metavar="N", help=f"transformer: batches (default: {STEPS})")
    add("--checkpoint", type=Path, metavar="FILE", help="transformer: save progress here, and resume from it")
    add("--pretrained", metavar="MODEL", help=f"transfer: a model's name or folder (default: {PRETRAINED})")
    add("--vectors", metavar="FILE", help="vectors: your file, with the columns name and vector")
    add_database(parser, required=True)
    add_file_options(parser)
    parser.set_defaults(run=run)


def run(args: Namespace) -> None:
    from linkorgs_db.encoders.stored import SETTING
    from linkorgs_db.engines import open_database
    from linkorgs_db.model import store
    from linkorgs_db.schema.state import require_state
    from linkorgs_db.training.labelled import Labelled
    from linkorgs_db.training.recipes import Recipes

    name = args.encoder if args.name is None else args.name
    _check(args, name)
    # Opened for writing, so that a refusal comes now; and closed while training, so that others can use it.
    with open_database(args.db) as database, database.job():
        require_state(database)
        base, _ = store.find(database, args.base)
        labelled = Labelled.read(database)
    if SETTING in base.settings:
        raise LinkOrgsError(f"--base {args.base} has a heavy encoder already; start from a model without one")
    trained = _train(args, Recipes(base, labelled, args.seed))
    if args.output:
        trained.model.write(args.output)
    with open_database(args.db) as database:
        (store.use if args.use else store.save)(database, trained.model, name)
    _print_scores(trained)
    version = trained.model.version
    next_step = "It is in use." if args.use else f"Switch to it with `linkorgs model use {version}`."
    report(f"Stored model {name}, version {version}. {next_step}")


def _train(args: Namespace, recipes: Recipes) -> Trained:
    if args.encoder == "ngram":
        return recipes.ngram(args.epochs or EPOCHS)
    if args.encoder == "transformer":
        return recipes.transformer(args.steps or STEPS, args.checkpoint)
    if args.encoder == "transfer":
        return recipes.transfer(args.pretrained or PRETRAINED)
    from linkorgs_db.encoders.vector_file import read_vectors

    return recipes.vectors(read_vectors(args.vectors, read_options(args)))


def _check(args: Namespace, name: str) -> None:
    from linkorgs_db.files.writing import check_destination
    from linkorgs_db.model.store import BUNDLED

    for encoder, options in ENCODER_OPTIONS.items():
        for option in options:
            if encoder != args.encoder and getattr(args, option) is not None:
                raise LinkOrgsError(f"--{option} is an option of --encoder {encoder}")
    if args.encoder == "vectors" and args.vectors is None:
        raise LinkOrgsError("--encoder vectors needs --vectors FILE")
    if name == BUNDLED or not name.strip():
        raise LinkOrgsError(f"a model cannot be named {name!r}; choose another --name")
    if args.checkpoint:
        check_destination(args.checkpoint, [args.db])
    if args.output and os.path.lexists(args.output):
        raise LinkOrgsError(f"{args.output} exists already; name a new folder for the model")
    if args.output:
        check_destination(args.output)


def _print_scores(trained: Trained) -> None:
    import pyarrow as pa

    from linkorgs_db.cli.printing import print_rows

    rows = [
        {"trial": trial, "model": model, **counts.as_row()}
        for trial, both in trained.scores.items()
        for model, counts in zip(("before", "after"), both, strict=True)
    ]
    if rows:
        print_rows(pa.Table.from_pylist(rows).drop_columns("tn"))
    else:
        report("There are no labelled names left over to score the model on.")


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise ArgumentTypeError(f"expected a whole number from 0 to {2**32 - 1}, not {text!r}")
    return int(text)
