"""`linkorgs model`"""

from argparse import Namespace
from typing import Any

from linkorgs_db.cli.arguments import add_command, open_db
from linkorgs_db.progress import report


def add_to(commands: Any) -> None:
    parser = commands.add_parser("model", help="list a database's models, or switch to one")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    add_command(actions, "list", run_list, "show the stored models")
    use = add_command(actions, "use", run_use, "make a model the active one")
    use.add_argument("model", metavar="MODEL", help="`bundled`, a stored name or version, or a model folder")


def run_list(options: Namespace) -> None:
    from linkorgs_db.cli.printing import print_rows
    from linkorgs_db.model.store import stored_models

    with open_db(options, read_only=True) as database:
        print_rows(stored_models(database))


def run_use(options: Namespace) -> None:
    from linkorgs_db.installation.install import use_model
    from linkorgs_db.model import store

    with open_db(options) as database:
        model, name = store.find(database, options.model)
        use_model(database, model, name)
    report(f"Using model {name}, version {model.version}.")
