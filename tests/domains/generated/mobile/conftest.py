import pytest

import tautau


@pytest.fixture(scope="session")
def mobile():
    return tautau.load_domain("mobile@7")
