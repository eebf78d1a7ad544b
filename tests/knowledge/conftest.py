from dataclasses import replace

import pytest

from tautau.knowledge.access import with_retrieval
from tautau.world.library import Document, Library

DOCUMENTS = [
    Document("wire", "Wires", "An international wire transfer costs $40.\nAsk us for the form."),
    Document("lost (card)", "Lost cards", "If a debit card is stolen, freeze it at once."),
    Document("apy", "Savings", "The savings account pays 4% interest.\nAsk us for the form."),
    Document("lounge", "Travel", "Platinum members may enter airport lounges for free."),
    Document("odd", "Odd", "a" * 60 + " [draft]"),
]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """Indexes go here. Downloaded models stay where the hub's client keeps them."""
    monkeypatch.setattr("tautau.knowledge.cache.cache_folder", lambda: tmp_path)
    return tmp_path / "indexes"


@pytest.fixture
def equip(shop):
    """The shop with five documents, and a configuration."""
    library = Library(DOCUMENTS, lambda task: ["Wires", "apy", "gone"], "Be kind.\n")
    small = replace(shop, library=lambda: library)
    return lambda name, **options: with_retrieval(small, name, options)


@pytest.fixture
def start(equip, shop):
    return lambda name, **options: equip(name, **options).start(shop.tasks()[0])
