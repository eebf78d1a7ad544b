import asyncio

import pytest

from tautau.dialogue.conversation import Conversation, Limits
from tautau.knowledge import shell
from tautau.world.messages import Call, Message

pytestmark = pytest.mark.usefixtures("sandbox")


def run(env, command):
    return env.call("shell", {"command": command}).text


def test_each_outcome_has_the_official_form(start):
    env = start("terminal_use")
    assert run(env, "cat lost__card_.md").startswith("# Lost cards\n\nIf a debit card")
    assert "- **wire.md** - Wires\n" in run(env, "cat INDEX.md")
    assert run(env, "echo noise >&2; cat") == "(no output)"
    assert run(env, "grep zebra *.md") == "No matches found."
    assert run(env, "exit 3") == "Command failed with exit code 3"
    assert run(env, "echo out; echo why >&2; exit 2") == "Error (exit code 2): why\n"
    for command in ("ls ..", "ls ~", "ls $HOME", "ls /usr", "echo \0"):
        assert "Command blocked" in run(env, command)
    assert run(env, "echo 'a..b ~'") == "a..b ~\n"


def test_it_sees_neither_our_files_nor_our_keys(start, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up")
    (tmp_path / "gold").write_text("the answer")
    env = start("terminal_use")
    assert "No such file" in run(env, f"cat '{tmp_path}/gold'")
    assert "PATH=" in (variables := run(env, "env")) and "sk-made-up" not in variables
    assert "Read-only" in run(env, "rm wire.md")


def test_writes_last_for_one_conversation(equip, shop, monkeypatch):
    domain = equip("terminal_use_write")
    first, second = (domain.start(shop.tasks()[0]) for _ in range(2))
    assert run(first, "echo kept > note; rm wire.md") == "(no output)"
    assert run(first, "cat note") == "kept\n"
    assert run(second, "ls note* wire* 2>&-; true") == "wire.md\n"
    monkeypatch.setattr(shell, "MOST_WRITTEN", 2**20)
    assert "has been reset" in run(first, "for n in 1 2 3; do seq 99999 > $n; done")
    assert run(first, "ls | wc -l") == "6\n"


@pytest.mark.parametrize("command", ["yes", "yes >&2"])
def test_endless_output_is_cut(start, command):
    text = run(start("terminal_use"), command)
    assert len(text) < shell.MOST_OUTPUT + 100 and text.startswith("y\ny\n") and "was cut" in text


async def test_a_command_that_hangs_times_out_and_holds_up_nobody(start, monkeypatch):
    monkeypatch.setattr(shell, "SECONDS", 0.5)

    class Agent:
        async def respond(self, seen):
            return Message("agent", calls=(Call("1", "shell", {"command": "sleep 100"}),))

    talk = Conversation(start("terminal_use"), Limits(), [Message("user", "Hi.")])
    step = asyncio.create_task(talk.step({"agent": Agent()}))
    await asyncio.sleep(0)
    assert not step.done()
    await step
    assert talk.messages[-1].text == "Error (exit code 124): Command timed out after 0.5 seconds"
