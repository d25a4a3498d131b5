import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from linkorgs_db.engines.database import Resources
from linkorgs_db.matcher.matcher import Matcher
from linkorgs_db.model.files import Model


@pytest.fixture(scope="session")
def skewed():
    """The benchmark's own generators."""
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/skewed_names.py")))


@pytest.fixture(scope="session")
def new_matcher():
    model = Model.bundled()
    return lambda **resources: Matcher(model, resources=Resources(**resources))
