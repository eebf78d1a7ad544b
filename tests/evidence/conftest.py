import pytest

from tautau.engagement.client.knowledge import knowledge
from tautau.evidence import caching
from tautau.evidence.plan import plan
from tautau.evidence.source import Source


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "cache_folder", lambda: tmp_path / "cache")


@pytest.fixture(scope="session")
def source(shop):
    return Source.of(shop, knowledge(shop, 19).held)


@pytest.fixture(scope="session")
def core(source):
    return plan(source)


@pytest.fixture(scope="session")
def hard(source):
    return plan(source, "hard")
