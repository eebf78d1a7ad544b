"""Models as agent and as customer."""

from collections.abc import Sequence
from itertools import takewhile

from tautau.dialogue.conversation import DONE
from tautau.models.caller import Caller
from tautau.models.chat import from_wire, to_wire, tool_schema
from tautau.world.data import Json
from tautau.world.messages import Message, Side
from tautau.world.tools import Tool
from tautau.world.transcript import Failed, Failure
from tautau.world.wording import OURS, Wording, fill

TRIES_FOR_A_REPLY = 4

CUSTOMER_GUIDELINES = """\
Play a customer who has contacted a company's support desk. Your situation is in the scenario.

- Write one short message per turn, in your own words, as a person would.
- You know only what the scenario says. If asked for anything else, say that you don't have it.
- Begin with why you are calling. Give other details when they are asked for.
- When you agree to something, wait to hear that it is done before you leave.
- When every request has had its answer, say goodbye and end your message with ###STOP###."""


class ModelPlayer:
    def __init__(self, side: Side, caller: Caller, prompt: str, extras: Json) -> None:
        """`extras` go into every request."""
        self._side, self._caller, self._extras = side, caller, extras
        self._system = {"role": "system", "content": prompt}

    def request(self, seen: Sequence[Message]) -> Json:
        return {"messages": [self._system, *self._wire(seen)], **self._extras}

    async def respond(self, seen: Sequence[Message]) -> Message:
        request = self.request(seen)
        for _ in range(TRIES_FOR_A_REPLY):
            message = self._read(await self._caller.ask(request), len(seen))
            if message.calls or message.text.strip():
                return message
            if any(m.stops for m in seen if m.by == "user"):
                return message  # nobody is left to speak to
        if self._side == "user" and (unheard := _unheard(seen)):
            return Message("user", unheard, notes={"said_beside_a_call": True})
        problem = f"{self._caller.model.name} sent {TRIES_FOR_A_REPLY} empty replies in a row"
        if why := message.notes.get("finish_reason"):
            problem += f", the last with finish_reason {why!r}"
        raise Failed(Failure("agent" if self._side == "agent" else "customer", problem))

    def _wire(self, seen: Sequence[Message]) -> list[Json]:
        return to_wire(seen, self._side)

    def _read(self, reply: Json, position: int) -> Message:
        return from_wire(reply, self._side, position)


def _unheard(seen: Sequence[Message]) -> str:
    """What was written beside this turn's tool calls. A model takes that as said."""
    turn = list(takewhile(lambda message: not message.is_speech, reversed(seen)))
    return "\n".join(m.text for m in reversed(turn) if m.calls and m.text.strip())


def functions(tools: Sequence[Tool], wording: Wording) -> list[Json]:
    """The tools as a request lists them."""
    return [
        {"type": "function", "function": wording.tools[tool.name]}
        if tool.name in wording.tools
        else tool_schema(tool)
        for tool in tools
    ]


def extras(seed: int | None, tools: Sequence[Json] = (), choice: str = "auto") -> Json:
    seeded = {} if seed is None else {"seed": seed}
    return seeded | ({"tools": list(tools), "tool_choice": choice} if tools else {})


def model_agent(
    caller: Caller,
    policy: str,
    tools: Sequence[Tool],
    seed: int | None = None,
    wording: Wording = OURS,
    steps: str | None = None,
) -> ModelPlayer:
    """With `steps`, the ground-truth agent."""
    template = wording.agent if steps is None else wording.ground_truth
    prompt = fill(template, policy=policy, brief=steps or "")
    return ModelPlayer("agent", caller, prompt, extras(seed, functions(tools, wording)))


def solo_agent(
    caller: Caller, policy: str, tools: Sequence[Tool], seed: int, wording: Wording, ticket: str
) -> ModelPlayer:
    nothing = {"properties": {}, "title": "parameters", "type": "object"}
    done = {"name": DONE, "description": wording.done, "parameters": nothing}
    listed = [*functions(tools, wording), {"type": "function", "function": done}]
    prompt = fill(wording.solo, policy=policy, brief=ticket)
    return ModelPlayer("agent", caller, prompt, extras(seed, listed, "required"))


def model_customer(
    caller: Caller,
    guidelines: str | None,
    scenario: str,
    tools: Sequence[Tool],
    seed: int | None = None,
    wording: Wording = OURS,
    terse: bool = False,
) -> ModelPlayer:
    manner = f"\n\n{wording.terse}" * terse
    prompt = f"{guidelines or CUSTOMER_GUIDELINES}{manner}\n\n<scenario>\n{scenario}\n</scenario>"
    return ModelPlayer("user", caller, prompt, extras(seed, functions(tools, wording)))
