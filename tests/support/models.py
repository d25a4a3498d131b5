"""A model that is quick to install."""

from linkorgs_db.model.files import Model


def small_model(grams: int = 500) -> Model:
    """The bundled model, cut down to its first rows."""
    model = Model.bundled()
    tables = {name: model.tables[name].slice(0, grams) for name in ("grams", "words")}
    return model.replace(tables=tables, vectors=model.vectors[:grams])
