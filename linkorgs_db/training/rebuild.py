"""Rebuilds what ships in bundled/: python -m linkorgs_db.training.rebuild [CORPUS TASKS]"""

from argparse import ArgumentParser
from pathlib import Path

from linkorgs_db.matcher.matcher import Matcher
from linkorgs_db.model.files import BUNDLED_FOLDER, Model
from linkorgs_db.training import bundled_directory, manifest
from linkorgs_db.training.vocabulary.rules import no_directory, with_rules
from linkorgs_db.training.vocabulary.words import reannotated


def with_vocabulary(model: Model) -> Model:
    """`model` with the files of vocabulary/lexicon/ as they are now. What it has learned stays."""
    model = with_rules(model)
    return model.replace(tables={"words": reannotated(Matcher(model, no_directory))})


def main() -> None:
    parser = ArgumentParser(description="Without arguments, only take in the changes to the lexicon.")
    parser.add_argument("corpus", type=Path, nargs="?", help="train both anew from this corpus")
    parser.add_argument("tasks", type=Path, nargs="?", help="and from these labelled tasks")
    args = parser.parse_args()
    if args.corpus:
        manifest.check({"corpus": args.corpus, "tasks": args.tasks or parser.error("CORPUS needs TASKS")})
    model = with_vocabulary(Model.bundled())
    # The directory needs only the rules, and the mix then learns how far to trust it.
    bundled_directory.rebuild(args.corpus, model)
    if args.corpus:
        from linkorgs_db.training.build import build_model, cache_folder  # Only this needs torch.

        model = build_model(args.corpus, args.tasks, cache_folder())
    model.write(BUNDLED_FOLDER)


if __name__ == "__main__":
    main()
