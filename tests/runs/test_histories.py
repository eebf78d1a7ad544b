"""Any history of tries and verdicts comes back from the store, and from an export of it."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tautau.evaluation.report import report
from tautau.evaluation.settings import Settings
from tautau.formats.reading import open_run
from tautau.formats.writing import export
from tautau.grading.verdict import Verdict
from tautau.runs.store import Store
from tautau.world.messages import Call, Message
from tautau.world.tasks import Task
from tautau.world.transcript import OWNERS, Failed, Failure, Transcript

TASKS = [Task(name, "") for name in ("a", "b/../c", "é 1")]
TEXT = st.text(st.sampled_from('a \n"\\\0é😀\ud800<='), min_size=1, max_size=4)
SIDES = st.sampled_from(["agent", "user"])
ARGUMENTS = st.dictionaries(TEXT, st.none() | st.integers() | TEXT | st.lists(TEXT), max_size=2)


@st.composite
def turns(draw):
    by = draw(SIDES)
    if draw(st.booleans()):
        return [Message(by, draw(TEXT))]
    calls = [Call(str(n), draw(TEXT), draw(ARGUMENTS)) for n in range(draw(st.integers(1, 2)))]
    results = [Message(by, draw(TEXT), answers=c.id, is_error=draw(st.booleans())) for c in calls]
    return [Message(by, calls=tuple(calls)), *results]


@st.composite
def tries(draw):
    """A conversation, and its verdict if it has one."""
    failure = draw(st.none() | st.builds(Failure, st.sampled_from(OWNERS), TEXT))
    ended = Failed(failure).ended if failure else "user_stop"
    messages = [message for turn in draw(st.lists(turns(), max_size=3)) for message in turn]
    place = draw(st.sampled_from(TASKS)).id, draw(st.integers(0, 1))
    talk = Transcript(*place, messages, ended, failure=failure)
    rewards = st.just(0.0) if failure else st.sampled_from([0.0, 0.5, 1.0])
    verdicts = st.none() | st.builds(Verdict, st.none() | rewards, rewards)
    return talk, draw(verdicts) if talk.gradable else None


def counted(store):
    latest = store.latest().items()
    return {key: (store.transcript(a).messages, a.ended, a.verdict) for key, a in latest}


def written(folder, history):
    """The store is closed and opened again after each try."""
    stored = Settings(domain="mock", num_trials=2, user_llm="m").stored()
    with Store.create(folder, TASKS, settings=stored, domain={"name": "mock", "digest": "0"}):
        pass
    for talk, verdict in history:
        with Store.open(folder, write=True) as store:
            attempt = store.add(talk)
            attempt.verdict = verdict
            store.update(attempt)
    return Store.open(folder)


@settings(max_examples=30)
@given(st.lists(tries(), max_size=6), st.booleans())
def test_the_latest_try_counts_in_the_store_and_in_its_export(history, as_folder):
    expected = {(t.task_id, t.trial): (t.messages, t.ended, verdict) for t, verdict in history}
    with tempfile.TemporaryDirectory() as top, written(Path(top, "run"), history) as store:
        assert counted(store) == expected
        assert [store.transcript(a) for a in store.attempts()] == [talk for talk, _ in history]
        export(store.folder, once := Path(top, "once"), as_folder)
        export(once, twice := Path(top, "twice"), not as_folder)
        with open_run(twice) as read:
            assert {key: found[:2] for key, found in counted(read).items()} == {
                key: found[:2] for key, found in expected.items()
            }
            before, after = report(store), report(read)
    for name in ("score", "strict_score", "bounds", "interval", "pass_hat_k"):
        assert after[name] == (before[name] and pytest.approx(before[name]))
    for name in ("planned", "graded", "passed", "missing"):
        assert after["conversations"][name] == before["conversations"][name]
