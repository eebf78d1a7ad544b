"""Plays a starting agent in this process, for tests over many seeds."""

import sys
from contextlib import contextmanager, nullcontext
from importlib import import_module
from types import SimpleNamespace

import tautau_sdk
from tautau.dialogue.conversation import Conversation
from tautau.engagement.building import scenarios
from tautau.evaluation.settings import Settings
from tautau.evaluation.trial import Trial
from tautau.grading.generated import grade_generated
from tautau.world.messages import Message
from tests.support import Unsealed


def write(files, folder):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@contextmanager
def imported(files, folder):
    """Gives a function that seats the workspace's agent in a conversation."""
    sys.path.insert(0, str(write(files, folder)))
    try:
        create = import_module("agent").create_agent
        yield lambda conversation: Inherited(create, folder, conversation)
    finally:
        sys.path.remove(str(folder))
        tops = {name.split("/")[0].removesuffix(".py") for name in files if name.endswith(".py")}
        for name in [name for name in sys.modules if name.split(".")[0] in tops]:
            del sys.modules[name]


class Inherited(Unsealed):
    def __init__(self, create, folder, conversation):
        self._conversation = conversation
        self._agent = create(SimpleNamespace(api=self, root=folder))

    async def respond(self, seen):
        reply = self._agent.reply(tautau_sdk.Message(seen[-1].words, seen[-1].data, seen[-1].stops))
        reply = tautau_sdk.Reply(reply) if isinstance(reply, str) else reply
        return Message("agent", reply.text, data={"ask": reply.ask})


async def hold(domain, task, seat, plain=False):
    """The transcript of a task, and the verdict on it. No starting agent may crash or loop."""
    settings = Settings(domain=domain.name, plain=plain)
    conversation = Conversation(domain.start(task), settings.limits(domain))
    trial = Trial(domain, None, conversation, 0)
    await conversation.run({"agent": seat(conversation), "user": trial.customer(task, settings)})
    assert conversation.ended == "user_stop", (task.id, conversation.failure)
    transcript = trial.transcript(task.id, 0)
    return transcript, grade_generated(task.gold, transcript)


async def passed(domain, seat, plain=False):
    """The ids of the tasks that the agent passes."""
    tasks = domain.tasks()
    return {task.id for task in tasks if (await hold(domain, task, seat, plain))[1].reward == 1}


async def passes(domain, files, folder, plain=False):
    with imported(files, folder) as seat:
        return await passed(domain, seat, plain)


async def results(domain, files, folder):
    """What `./kit test` would find."""
    settings, samples = Settings(domain=domain.name), domain.samples().tables
    found = []
    with imported(files, folder) as seat:

        def agent(trial):
            return nullcontext(seat(trial.conversation))

        for name in (name for name in files if name.startswith("scenarios/")):
            for each in scenarios.read_scenarios(name, files[name].encode(), domain, settings):
                found.append(
                    (await scenarios.play(each, agent, domain, samples, settings, None))[0]
                )
    assert found
    return found


def failed(results):
    return [result["report"] for result in results if not result["passed"]]
