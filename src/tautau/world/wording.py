"""The words that models are given. Scores depend on them, so a run notes whose they were."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from tautau.world.data import Json
from tautau.world.messages import Message
from tautau.world.tau2 import to_tau2

Source = Literal["official", "edited", "tautau"]
"""The original's at the pinned commit; a checkout that differs from that; or our own."""

_AGENT = """\
<instructions>
You work in customer service. Help the customer, and keep to the policy below at all times.
Each of your turns is either a message to the customer or a tool call, never the two together.
Tool arguments must be valid JSON.
</instructions>
<policy>
{policy}
</policy>"""

_GROUND_TRUTH = f"""\
{_AGENT}
These steps resolve the customer's case. Take your own, and guide the customer through theirs.
<resolution_steps>
{{brief}}
</resolution_steps>"""

_SOLO = """\
<instructions>
You work in customer service, on the ticket below. The customer cannot be reached, so every turn
must be a tool call. Keep to the policy. Once the ticket is dealt with, call `done` by itself.
</instructions>
<policy>
{policy}
</policy>
<ticket>
{brief}
</ticket>"""

_TERSE = "Keep to a word or a short phrase wherever that will do, and leave out pleasantries."


@dataclass(frozen=True)
class Wording:
    source: Source = "tautau"
    agent: str = _AGENT
    ground_truth: str = _GROUND_TRUTH
    agent_step: str = "Call {call}."
    customer_step: str = "Have the customer do {call}."
    solo: str = _SOLO
    done: str = "Close the ticket."
    terse: str = _TERSE
    judge: tuple[str, str] | None = (
        None  # the system prompt and the question, if not the judge's own
    )
    tools: Mapping[str, Json] = field(default_factory=dict)  # by name, in place of a tool's own
    # Likewise for the tools that are discovered: a description, and a line for each parameter.
    manuals: Mapping[str, tuple[str, Sequence[str]]] = field(default_factory=dict)

    def to_judge(self, assertions: Sequence[str], messages: Sequence[Message]) -> list[Json] | None:
        """The messages of the original's request to its judge, if this wording has them."""
        if self.judge is None:
            return None
        system, question = self.judge
        lines = "\n".join(f"{m['role']}: {m['content']}" for m in to_tau2(messages))
        question = fill(question, conversation=lines, assertions=str(list(assertions)))
        return [{"role": "system", "content": system}, {"role": "user", "content": question}]


OURS = Wording()


def fill(template: str, **values: str) -> str:
    """Like `format`, but other braces are plain text."""
    return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), template)
