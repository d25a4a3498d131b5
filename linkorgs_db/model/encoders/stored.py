"""Keeps a heavy encoder inside a model, and restores it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.model.encoders.base import Encoder
from linkorgs_db.model.files import Model

SETTING = "heavy_encoder"


def with_encoder(model: Model, encoder: Encoder, **fitted: Any) -> Model:
    """`fitted` holds the mix, and a distance map for an encoder that has not learned its own."""
    settings = {**encoder.settings(), "identity": encoder.identity, "dimensions": encoder.dimensions}
    return model.replace(settings={SETTING: fitted | settings}, files=encoder.files())


def heavy_encoder(model: Model) -> Encoder:
    """The model's heavy encoder, exactly as it was when the model was made."""
    settings = model.settings[SETTING]
    encoder: Encoder
    if settings["kind"] == "transformer":
        with needing_extra("train"):
            from linkorgs_db.model.encoders.transformer import WEIGHTS_FILE, TransformerEncoder
        encoder = TransformerEncoder.restore(settings["shape"], model.file(WEIGHTS_FILE))
    elif settings["kind"] == "transfer":
        with needing_extra("transfer"):
            from linkorgs_db.model.encoders.transfer import TransferEncoder
        encoder = TransferEncoder(settings["pretrained"])
        if encoder.identity != settings["identity"]:
            raise LinkOrgsError(
                f"the weights of {settings['pretrained']!r} have changed since model {model.version} was "
                "made; run `linkorgs train --encoder transfer` again"
            )
    else:
        from linkorgs_db.model.encoders.given import VECTORS_FILE, GivenVectors

        encoder = GivenVectors.restore(model.file(VECTORS_FILE))
    return encoder


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise LinkOrgsError(f"this needs {error.name}: pip install 'linkorgs-db[{extra}]'") from error
