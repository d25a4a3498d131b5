"""Keys come from the model's lexicon, and bridging goes by keys, so a new lexicon means new clusters."""

from linkorgs_db.directory.clustering import cluster
from linkorgs_db.directory.workspace import Resources
from linkorgs_db.engines.database import Database

ORDER = 10


def run(database: Database) -> None:
    cluster(database, Resources())
