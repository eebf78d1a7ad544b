"""The reply cache, through whole runs."""

import itertools

import pytest

from tautau.errors import InputError
from tests.running import JUDGED, fill, script, settings_for, spoiling
from tests.support import Raw


@pytest.fixture
def run(tmp_path, retail):
    def run(name, url, **changes):
        usual = {"task_ids": [JUDGED], "reply_cache": tmp_path / "cache"}
        return fill(tmp_path / name, retail, settings_for(url, **usual | changes))

    return run


async def test_a_run_replays_offline_and_each_trial_keeps_its_own_replies(run, serve, tmp_path):
    numbers = itertools.count()
    say = lambda _, right: right | {"content": f"{right['content']} {next(numbers)}"}  # noqa: E731
    server = serve(spoiling("customer", say))
    # The seed is fixed, so that the trials begin with the very same request.
    same = {"num_trials": 2, "args": {"seed": 1, "api_key": "sk-test-0123456789"}}
    first, talks = await run("first", server.url, **same)
    server.close()
    second, replayed = await run("second", server.url, offline=True, **same)
    assert talks[0].messages != talks[1].messages
    assert [talk.messages for talk in replayed] == [talk.messages for talk in talks]
    assert (second["score"], second["usage"]) == (1, first["usage"])
    assert not any(b"sk-test" in path.read_bytes() for path in (tmp_path / "cache").iterdir())

    changed, _ = await run("third", server.url, offline=True, no_policy=True, **same)
    assert changed["score"] is None
    assert "the reply cache lacks" in changed["failure_messages"][0]["message"]


async def test_a_new_try_pays_only_from_where_the_last_one_broke(run, serve, tmp_path):
    whole = serve(script())
    await run("whole", whole.url, reply_cache=None)
    outage = [Raw(500)] * 5

    def spoil(request, right):
        return outage.pop() if outage and len(request["messages"]) > 6 else right

    server = serve(spoiling("agent", spoil))
    report, _ = await run("broken", server.url)
    assert (report["score"], report["conversations"]["retried"]) == (1, 1)
    assert len(server.requests) == len(whole.requests) + 5

    for path in (tmp_path / "cache").iterdir():  # as a kill would leave them
        path.write_bytes(path.read_bytes()[:-9])
    assert (await run("cut", server.url))[0]["score"] == 1
    assert len(server.requests) == len(whole.requests) + 5 + 2


@pytest.mark.parametrize("role", ["customer", "judge"])
async def test_replies_that_led_to_a_failure_are_not_heard_again(run, serve, role):
    silence = [""] * 4
    server = serve(spoiling(role, lambda _, right: silence.pop() if silence else right))
    assert (await run("run", server.url, max_retries=0))[0]["score"] is None
    assert (await run("run", server.url))[0]["score"] == 1


async def test_offline_needs_a_cache(run):
    with pytest.raises(InputError, match="--offline needs --reply-cache"):
        await run("run", "http://127.0.0.1:1", offline=True)
