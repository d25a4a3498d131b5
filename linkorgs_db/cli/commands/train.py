"""`linkorgs train`: make a model from the aliases and decisions in a database."""

from __future__ import annotations

import os
from argparse import ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from linkorgs_db.cli.arguments import add_command, open_db, positive_integer
from linkorgs_db.cli.file_arguments import add_file_options, read_options
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.progress import report

if TYPE_CHECKING:
    from linkorgs_db.training.adapting.recipes import Recipes
    from linkorgs_db.training.adapting.trials import Trained

PRETRAINED = "sentence-transformers/LaBSE"
ENCODERS = ("ngram", "transformer", "transfer", "vectors")
TAKEN_BY = {
    "epochs": ["ngram"],
    "tasks": ["ngram"],
    "corpus": ["ngram", "transformer"],
    "steps": ["transformer"],
    "checkpoint": ["transformer"],
    "pretrained": ["transfer"],
    "vectors": ["vectors"],
}


def add_to(commands: Any) -> None:
    more = "Stores the model in the database, and prints its scores before and after."
    parser = add_command(
        commands,
        "train",
        run,
        "tune the model on your own data, or add a heavy encoder",
        more,
        needs_db=False,
    )
    add = parser.add_argument
    add("--encoder", choices=ENCODERS, default="ngram", help="default: ngram")
    add("--name", help="what `linkorgs model use` calls the model (default: the encoder's kind)")
    add("--base", default="bundled", metavar="MODEL", help="the model to start from (default: bundled)")
    add("--use", action="store_true", help="also make it the active model")
    add("-o", "--output", type=Path, metavar="FOLDER", help="write the model to this new folder")
    add("--seed", type=_seed, default=0, metavar="N", help="default: 0")
    add("--corpus", type=Path, metavar="FOLDER", help="ngram, transformer: train from scratch on this corpus")
    add("--tasks", type=Path, metavar="FOLDER", help="ngram, with --corpus: labelled tasks to fit the mix on")
    add("--epochs", type=positive_integer, metavar="N", help="ngram: passes over the pairs")
    add("--steps", type=positive_integer, metavar="N", help="transformer: batches")
    add("--checkpoint", type=Path, metavar="FILE", help="transformer: save progress here, and resume from it")
    add("--pretrained", metavar="MODEL", help=f"transfer: a model's name or folder (default: {PRETRAINED})")
    add("--vectors", metavar="FILE", help="vectors: your file, with the columns name and vector")
    add_file_options(parser)


def run(args: Namespace) -> None:
    from linkorgs_db.installation.install import use_model
    from linkorgs_db.model import store

    name = args.encoder if args.name is None else args.name
    _check_options(args, name)
    _check_paths(args)
    trained = _train(args, _recipes(args))
    version = trained.model.version
    _print_scores(trained)
    if args.output:
        trained.model.write(args.output)
        report(f"Wrote model {version} to {args.output}.")
    if args.db:
        with open_db(args) as database:
            (use_model if args.use else store.save)(database, trained.model, name)
        next_step = "It is in use." if args.use else f"Switch to it with `linkorgs model use {version}`."
        report(f"Stored model {name}, version {version}. {next_step}")


def _recipes(args: Namespace) -> Recipes:
    from linkorgs_db.engines.state import require_state
    from linkorgs_db.model import store
    from linkorgs_db.model.encoders.stored import SETTING
    from linkorgs_db.model.files import Model
    from linkorgs_db.training.adapting.labelled import Labelled
    from linkorgs_db.training.adapting.recipes import Recipes

    if args.db:
        # Opened for writing, so that a refusal comes now, and closed again so that others can use it.
        with open_db(args) as database, database.job():
            require_state(database)
            base, labelled = store.find(database, args.base)[0], Labelled.read(database)
    else:
        base = Model.bundled() if args.base == store.BUNDLED else Model.read(Path(args.base))
        labelled = Labelled.bundled()
    if SETTING in base.settings:
        raise LinkOrgsError(f"--base {args.base} has a heavy encoder already; start from a model without one")
    return Recipes(base, labelled, args.seed)


def _train(args: Namespace, recipes: Recipes) -> Trained:
    if args.encoder == "ngram" and args.corpus:
        return recipes.new_ngram(args.corpus, args.tasks, args.epochs)
    if args.encoder == "ngram":
        return recipes.ngram(args.epochs)
    if args.encoder == "transformer":
        return recipes.transformer(args.steps, args.checkpoint, args.corpus)
    if args.encoder == "transfer":
        return recipes.transfer(PRETRAINED if args.pretrained is None else args.pretrained)
    from linkorgs_db.model.encoders.vector_file import read_vectors

    return recipes.vectors(read_vectors(args.vectors, read_options(args)))


def _check_options(args: Namespace, name: str) -> None:
    from linkorgs_db.model.store import BUNDLED

    for option, encoders in TAKEN_BY.items():
        if args.encoder not in encoders and getattr(args, option) is not None:
            raise LinkOrgsError(f"--{option} is an option of --encoder {' or '.join(encoders)}")
    if not args.db and (args.use or args.name or (args.encoder == "ngram" and not args.corpus)):
        raise LinkOrgsError("tuning on your own data, --use and --name need --db")
    if not args.db and not args.output:
        raise LinkOrgsError("the model needs a place to go: give --db, or -o FOLDER")
    if args.tasks and not args.corpus:
        raise LinkOrgsError("--tasks needs --corpus")
    if args.encoder == "ngram" and args.corpus and args.base != BUNDLED:
        raise LinkOrgsError("--corpus builds a whole new model, so it takes no --base")
    if args.encoder == "vectors" and args.vectors is None:
        raise LinkOrgsError("--encoder vectors needs --vectors FILE")
    if args.pretrained == "":
        raise LinkOrgsError("--pretrained is empty; is a shell variable unset?")
    if name == BUNDLED or not name.strip():
        raise LinkOrgsError(f"a model cannot be named {name!r}; choose another --name")


def _check_paths(args: Namespace) -> None:
    from linkorgs_db.files.writing import check_destination

    for folder in filter(None, (args.corpus, args.tasks)):
        if not folder.is_dir():
            raise LinkOrgsError(f"{folder} is not a folder")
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
        report("The model has not been scored; `linkorgs evaluate` can do that on your own labels.")


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise ArgumentTypeError(f"expected a whole number from 0 to {2**32 - 1}, not {text!r}")
    return int(text)
