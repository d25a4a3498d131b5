import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(("version", "allowed"), [("1.10.7", False), ("1.10.8", True)])
def test_only_a_dbt_that_reads_test_arguments_is_allowed(version, allowed):
    """A generic test's `arguments` property is read by default from dbt 1.10.8."""
    project = yaml.safe_load((ROOT / "dbt" / "dbt_project.yml").read_text())
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    (core,) = (found for found in map(Requirement, extras["dev"]) if found.name == "dbt-core")
    assert (version in SpecifierSet(",".join(project["require-dbt-version"]))) == allowed
    assert (version in core.specifier) == allowed
