"""The vectors that `linkorgs embed` has stored in a database."""

from collections.abc import Callable

import numpy as np

from linkorgs_db.encoders.base import Vectors
from linkorgs_db.encoders.stored import SETTING
from linkorgs_db.engines.database import Database
from linkorgs_db.model.files import Model


def stored_vectors(database: Database, model: Model) -> Callable[[list[str]], dict[str, Vectors]]:
    """Looks names up among the vectors of this model's heavy encoder, and of no other."""

    def look_up(names: list[str]) -> dict[str, Vectors]:
        query = database.render("encoders/stored_vectors.sql", schema=database.own_schema)
        rows = database.execute(query, [model.settings[SETTING]["identity"], names])
        return {name: np.array(vector, np.float32) for name, vector in rows}

    return look_up
