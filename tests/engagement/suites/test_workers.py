"""What a worker does, with all that it is sent and returns pickled, but without Ray's processes."""

import pickle
import sqlite3
from types import SimpleNamespace

import pytest

from tautau.engagement.building.order import Order
from tautau.engagement.scoring import score as scoring
from tautau.engagement.scoring.score import Seal
from tautau.engagement.suites import workers
from tautau.engagement.suites.planning import plan
from tautau.engagement.suites.report import figures
from tautau.evaluation import workers as examiners
from tautau.evaluation.settings import Settings
from tautau.runs.parcel import pack
from tautau.runs.store import Store
from tests.running import QUIET


def sent(value):
    return pickle.loads(pickle.dumps(value))


def pool_of(remote):
    async def call(method, *arguments):
        return sent(await getattr(remote, method)(*sent(arguments)))

    return SimpleNamespace(call=call)


@pytest.fixture
def job(tmp_path, sandbox, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def settings(domain):
        return Settings(domain=domain, num_tasks=2, ray="auto")

    levers, order = {"evidence": "handbook"}, Order("reference")
    return plan("suite", "shop-02", None, levers, order, settings, Seal(), tmp_path).jobs[0]


@pytest.mark.long
async def test_a_node_with_no_shared_disk_builds_resumes_and_scores(job, tmp_path):
    run = tmp_path / job.name
    async with workers._open(tmp_path / "unseen/mark", tmp_path) as remote:
        far = workers.Workers(pool_of(remote), 1)
        await far.run(job, run, QUIET, None)
        with sqlite3.connect(run / "run.db") as db:
            kept = db.execute("SELECT * FROM attempts WHERE id = 1").fetchone()
            db.execute("DELETE FROM attempts WHERE id = 2")
        db.close()
        await far.run(job, run, QUIET, None)
    assert (figures(tmp_path, job)["score"], figures(tmp_path, job)["finished"]) == (1, True)
    assert (run / "run.db").stat().st_mode & 0o077 == 0

    with Store.open(run) as store:
        first, _ = store.attempts()
        assert first.id == kept[0] and str(store.transcript(first).started) in kept[4]
        task, expected = store.task(first.task_id), store.transcript(first)
        recipe = scoring._seated, store.notes(), [task], job.settings, pack(run / "submission")
    async with examiners._open(*sent(recipe), tmp_path) as remote:
        held, far = [], examiners.Workers(pool_of(remote))
        await far.hold(task, 0, lambda transcript, log: held.append(transcript))
        verdict, first.verdict = first.verdict, None
        await far.grade(task, first, held[0])
    assert (held[0].messages, first.verdict) == (expected.messages, verdict)
