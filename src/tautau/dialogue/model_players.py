"""Models as agent and as customer."""

from collections.abc import Sequence

from tautau.models.caller import Caller
from tautau.models.chat import from_wire, to_wire, tool_schema
from tautau.world.data import Json
from tautau.world.messages import Message, Side
from tautau.world.tools import Tool
from tautau.world.transcript import Failed, Failure

TRIES_FOR_A_REPLY = 4

AGENT_PROMPT = """\
<instructions>
You work in customer service. Help the customer, and keep to the policy below at all times.
Each of your turns is either a message to the customer or a tool call, never the two together.
Tool arguments must be valid JSON.
</instructions>
<policy>
{policy}
</policy>"""

CUSTOMER_GUIDELINES = """\
Play a customer who has contacted a company's support desk. Your situation is in the scenario.

- Write one short message per turn, in your own words, as a person would.
- You know only what the scenario says. If asked for anything else, say that you don't have it.
- Begin with why you are calling. Give other details when they are asked for.
- When you agree to something, wait to hear that it is done before you leave.
- When every request has had its answer, say goodbye and end your message with ###STOP###."""


class ModelPlayer:
    def __init__(
        self, side: Side, caller: Caller, prompt: str, tools: Sequence[Tool], seed: int | None
    ) -> None:
        self._side, self._caller = side, caller
        self._system = {"role": "system", "content": prompt}
        self._extras: Json = {} if seed is None else {"seed": seed}
        if tools:
            self._extras |= {"tools": [tool_schema(tool) for tool in tools], "tool_choice": "auto"}

    async def respond(self, seen: Sequence[Message]) -> Message:
        request = {"messages": [self._system, *to_wire(seen, self._side)], **self._extras}
        for _ in range(TRIES_FOR_A_REPLY):
            message = from_wire(await self._caller.ask(request), self._side, len(seen))
            if message.calls or message.text.strip():
                return message
            if any(m.stops for m in seen if m.by == "user"):
                return message  # nobody is left to speak to
        problem = f"{self._caller.model.name} sent {TRIES_FOR_A_REPLY} empty replies in a row"
        raise Failed(Failure("agent" if self._side == "agent" else "customer", problem))


def model_agent(
    caller: Caller, policy: str, tools: Sequence[Tool], seed: int | None = None
) -> ModelPlayer:
    return ModelPlayer("agent", caller, AGENT_PROMPT.format(policy=policy), tools, seed)


def model_customer(
    caller: Caller,
    guidelines: str | None,
    scenario: str,
    tools: Sequence[Tool],
    seed: int | None = None,
) -> ModelPlayer:
    prompt = f"{guidelines or CUSTOMER_GUIDELINES}\n\n<scenario>\n{scenario}\n</scenario>"
    return ModelPlayer("user", caller, prompt, tools, seed)
