import pytest
from support.saved_links import FIRMS, VENDORS, insert


@pytest.fixture
def tables(database):
    insert(database, "vendors", *VENDORS)
    insert(database, "firms", *FIRMS)
    return database
