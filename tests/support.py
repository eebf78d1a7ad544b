"""What many tests share."""

import contextlib
import json
import os
import subprocess
import sys
import textwrap
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import tautau_sdk
from tautau.dialogue.conversation import Conversation
from tautau.engagement.builders.reference_agent import Reference
from tautau.evaluation.settings import Settings
from tautau.evaluation.trial import Trial
from tautau.grading.generated import grade_generated
from tautau.runs.store import Store
from tautau.world.messages import Call, Message
from tests import launcher

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
USAGE = {"prompt_tokens": 1000, "completion_tokens": 100}


@dataclass
class Raw:
    """An HTTP reply other than a plain completion."""

    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


def completion(message, usage=USAGE):
    message = {"content": message} if isinstance(message, str) else message
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": "stop"}
    head = {"id": "c", "object": "chat.completion", "created": 1, "model": "m"}
    return {**head, "choices": [choice], **({"usage": usage} if usage else {})}


def calling(name, arguments, id="call_1"):
    """An assistant message with one tool call."""
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    call = {"id": id, "type": "function", "function": {"name": name, "arguments": text}}
    return {"content": None, "tool_calls": [call]}


class ModelServer:
    """`reply(request)` gives a text, an assistant message or a Raw. `listing` answers GET."""

    def __init__(self, reply, listing=None):
        self.requests, self.headers = requests, headers = [], []
        noting = threading.Lock()

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_GET(self):
                self.answer(listing or Raw(404))

            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                with noting:  # each connection has a thread
                    requests.append(request)
                    headers.append(dict(self.headers))
                made = reply(request)
                self.answer(made if isinstance(made, Raw) else Raw(200, completion(made)))

            def answer(self, raw):
                data = (raw.body if isinstance(raw.body, str) else json.dumps(raw.body)).encode()
                usual = {"Content-Type": "application/json", "Content-Length": len(data)}
                with contextlib.suppress(ConnectionError):
                    self.send_response(raw.status)
                    for name, value in {**usual, **raw.headers}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(data)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.socket.listen(256)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def in_turn(*replies):
    """A reply function that gives these one after another, and then the last for ever."""
    left = iter(replies)
    return lambda request: next(left, replies[-1])


class Cli:
    """The real command, in a folder of its own, with an empty home and a clean environment."""

    def __init__(self, folder):
        self.folder = folder
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder / "home")}
        # .env is looked for upward, and this one stops the search.
        (folder / ".env").touch()

    def start(self, *words):
        command = [sys.executable, "-m", "tautau", *map(str, words)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.folder, env=self.env, text=True, **pipes)

    def _anew(self, words):
        child = self.start(*words)
        try:
            out, err = child.communicate(timeout=launcher.SECONDS)
        finally:
            child.kill()
        return child.returncode, out, err

    def __call__(self, *words, status=0, anew=False):
        """`anew` starts a new Python, as do the variables that Python reads only as it starts."""
        if anew or any(name.startswith(("PYTHON", "LC_", "LANG", "SSL_")) for name in self.env):
            ended, out, err = self._anew(words)
        else:
            env = {name: str(value) for name, value in self.env.items()}
            ended, out, err = launcher.launch(list(map(str, words)), self.folder, env)
        assert ended == status, f"{out}\n{err}"
        assert "Traceback" not in err, err
        return SimpleNamespace(out=out, err=err)

    def json(self, *words, status=0):
        return json.loads(self(*words, "--json", status=status).out)

    def error(self, *words):
        return self(*words, status=2).err

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    def stored(self, run):
        """Each counted attempt of a run, with its transcript."""
        with Store.open(self.folder / run) as store:
            return [(attempt, store.transcript(attempt)) for attempt in store.latest().values()]


def agent_source(body, prelude=""):
    """A submission whose reply() has this body."""
    lines = textwrap.indent(textwrap.dedent(body).strip(), " " * 8)
    return (
        f"{textwrap.dedent(prelude)}\n"
        "class Agent:\n"
        "    def __init__(self, context):\n"
        "        self.context = context\n"
        f"    def reply(self, message):\n{lines}\n"
        "create_agent = Agent\n"
    )


class Unsealed:
    """The reference agent as a player in this process, for tests over many seeds."""

    def __init__(self, domain, conversation, rewrite=None, **beliefs):
        self._conversation, self._rewrite = conversation, rewrite or (lambda text: text)
        usual = {"facts": domain.values, "reckless": False, "plain_questions": False}
        context = SimpleNamespace(api=self)
        self._agent = Reference(context, domain.business.rulebook, usual | beliefs)

    def call(self, operation, /, **arguments):
        call = Call(f"call_{len(self._conversation.messages)}", operation, arguments)
        [result] = self._conversation.act(Message("agent", calls=(call,)))
        if error := result.error:
            body = {"error": {"code": error.code, "message": str(error)}}
            raise tautau_sdk.ApiError(tautau_sdk.Response(error.status, body, {}))
        return json.loads(result.text)

    async def respond(self, seen):
        heard = seen[-1]
        reply = self._agent.reply(tautau_sdk.Message(heard.words, heard.data, heard.stops))
        return Message("agent", self._rewrite(reply.text), data={"ask": reply.ask})


async def play(domain, task, plain=False, **options):
    """The reference's transcript of a generated task, and the verdict on it."""
    settings = Settings(domain=domain.name, plain=plain)
    conversation = Conversation(domain.start(task), settings.limits(domain))
    trial = Trial(domain, None, conversation, 0)
    agent = Unsealed(domain, conversation, **options)
    await conversation.run({"agent": agent, "user": trial.customer(task, settings)})
    transcript = trial.transcript(task.id, 0)
    return transcript, grade_generated(task.gold, transcript)


async def failures(domain, **options):
    """The verdict on each task that the reference fails."""
    verdicts = {task.id: (await play(domain, task, **options))[1] for task in domain.tasks()}
    return {name: verdict for name, verdict in verdicts.items() if verdict.reward < 1}
