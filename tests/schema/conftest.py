import pytest
from support.models import small_model

from linkorgs_db import bundled
from linkorgs_db.model.files import Model


@pytest.fixture(scope="session")
def small():
    return small_model()


@pytest.fixture
def small_bundle(monkeypatch, small):
    """Makes `init` quick, for tests about the schema and not about what is loaded into it."""
    read_table = bundled.read_table
    monkeypatch.setattr(Model, "bundled", lambda: small)
    monkeypatch.setattr(bundled, "read_table", lambda name: read_table(name).slice(0, 100))
