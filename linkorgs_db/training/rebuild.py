"""Rebuild all that ships in bundled/: python -m linkorgs_db.training.rebuild CORPUS TASKS"""

from argparse import ArgumentParser
from pathlib import Path

from linkorgs_db.directory.rebuild import rebuild as rebuild_directory
from linkorgs_db.model.files import BUNDLED_FOLDER
from linkorgs_db.training.build import build_model, cache_folder
from linkorgs_db.training.vocabulary.rules import model_with_rules


def main() -> None:
    parser = ArgumentParser(description="Rebuild the bundled directory and model.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("tasks", type=Path)
    args = parser.parse_args()
    # The directory needs only the rules, and the mix then learns how far to trust it.
    rebuild_directory(args.corpus, model_with_rules())
    build_model(args.corpus, args.tasks, cache_folder()).write(BUNDLED_FOLDER)


if __name__ == "__main__":
    main()
