import sqlite3
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tautau.errors import InputError
from tautau.runs.store import FILE, Store
from tautau.world.messages import Call, Message
from tautau.world.tasks import Task
from tautau.world.transcript import Failure, Transcript, Usage

TEXT = st.text(st.characters(exclude_categories=()) | st.sampled_from("\0'\"\ud800"), max_size=5)
TEXT = TEXT.filter(lambda text: not any("\udc00" <= c <= "\udfff" for c in text))  # no pairs
DATA = st.dictionaries(TEXT, st.none() | st.integers() | st.floats(allow_nan=False) | TEXT)
MESSAGES = st.builds(
    Message,
    st.sampled_from(["agent", "user"]),
    TEXT,
    st.lists(st.builds(Call, TEXT, TEXT, DATA), max_size=2).map(tuple),
    data=st.none() | DATA,
    notes=DATA,
)


@given(st.lists(MESSAGES, max_size=3), st.none() | st.builds(Failure, st.just("agent"), TEXT))
def test_a_conversation_comes_back_as_it_was(messages, failure):
    transcript = Transcript("t", 0, messages, "user_stop", {}, failure, [Usage("agent", "m")])
    with tempfile.TemporaryDirectory() as folder:
        with Store.create(Path(folder), [Task("t", "")]) as store:
            store.add(transcript)
        with Store.open(Path(folder)) as store:
            assert [store.transcript(attempt) for attempt in store.attempts()] == [transcript]


def test_tasks_come_back_with_their_gold(tmp_path, shop):
    with Store.create(tmp_path, shop.tasks()) as store:
        assert store.tasks() == shop.tasks()


def test_a_run_has_one_writer_and_is_never_overwritten(tmp_path):
    with Store.create(tmp_path, [], kind="run"):
        with pytest.raises(InputError, match="in use"):
            Store.open(tmp_path, write=True)
        with Store.open(tmp_path) as reader:
            assert reader.about("kind") == "run"
    with pytest.raises(InputError, match="already holds a run"):
        Store.create(tmp_path, [])


def test_what_is_not_a_run_of_ours_is_named(tmp_path):
    with pytest.raises(InputError, match="is not a run"):
        Store.open(tmp_path)
    with Store.create(tmp_path, []):
        pass
    connection = sqlite3.connect(tmp_path / FILE)
    connection.execute("PRAGMA user_version = 99")
    connection.close()
    with pytest.raises(InputError, match="has format 99"):
        Store.open(tmp_path)
    (tmp_path / FILE).write_text("Not a database. " * 100)
    with pytest.raises(InputError, match="cannot be read"):
        Store.open(tmp_path)
