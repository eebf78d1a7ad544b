import pytest

from tautau.sandbox.choose import choose
from tests.sandbox.support import each_seal, use


@pytest.fixture
def settings_for(request, monkeypatch):
    """Puts a sandbox's settings in the environment, and gives them."""

    def apply(name):
        settings = use(name, request.config)
        for variable in ("CONTAINER_HOST", "CONTAINER_CONNECTION"):
            monkeypatch.delenv(variable, raising=False)
        for variable, value in settings.items():
            monkeypatch.setenv(variable, value)
        return settings

    return apply


@pytest.fixture(params=each_seal)
def seal(request, settings_for):
    settings_for(request.param)
    return request.param


@pytest.fixture(scope="session")
def made():
    return {}


@pytest.fixture
def box(seal, made):
    """The sandbox, with nothing hidden."""
    if seal not in made:
        made[seal] = choose(seal, [])
    return made[seal]
