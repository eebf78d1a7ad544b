"""The reference for model customers: a model whose one tool applies the rulebook.

The model does the understanding. The tool's result goes straight to the customer, which halves the
calls and keeps figures exact. Standard library only.
"""

import json
from collections.abc import Mapping
from typing import Any

from tautau.engagement.builders.reference_agent import Reference
from tautau.policy.rules import Rulebook
from tautau.world.script import Detail
from tautau_sdk import Context, Message, Reply

TOOL = "apply_rulebook"
PROMPT = f"""\
You take notes at a customer service desk. After each message from the customer, call {TOOL} once
with the request now at hand and each detail that they have given for it, or about who they are.
Copy figures and ids exactly, and never guess one. The tool answers the customer."""


class Ceiling:
    def __init__(self, context: Context, rulebook: Rulebook, beliefs: Mapping[str, Any]) -> None:
        self._models, self._model, self._rulebook = context.models, beliefs["model"], rulebook
        self._reference = Reference(context, rulebook, {**beliefs, "plain_questions": True})
        self._talk: list[dict[str, Any]] = [{"role": "system", "content": PROMPT}]
        self._intent: str | None = None
        self._details: dict[str, Any] = {}

    def reply(self, message: Message) -> Reply:
        self._talk.append({"role": "user", "content": message.text or "(leaves)"})
        noted = self._notes()
        intent = (
            noted.get("intent") if noted.get("intent") in self._rulebook.intents else self._intent
        )
        if intent is None:
            answer = Reply("What can I do for you today?")
        else:
            self._take(str(intent), noted)
            said = noted.get("answer")
            answered = {"consent": said == "agrees", "withdrawn": said == "withdraws"}
            data = {"intent": intent, "details": self._details, **answered, **self._device(noted)}
            # Even a parting message may carry the consent that was being waited for.
            answer = self._reference.reply(Message(message.text, data))
        self._talk.append({"role": "assistant", "content": answer.text})
        return answer

    def _notes(self) -> dict[str, Any]:
        body = self._models.chat(self._model, self._talk, tools=[self._tool()], tool_choice="auto")
        try:
            [call, *_] = body["choices"][0]["message"]["tool_calls"]
            return dict(json.loads(call["function"]["arguments"]))
        except (LookupError, TypeError, ValueError):
            return {}  # the last question is then asked again

    def _take(self, intent: str, noted: Mapping[str, Any]) -> None:
        intents = self._rulebook.intents
        if self._intent not in (None, intent):
            for name in intents[str(self._intent)].details:
                self._details.pop(name, None)
        self._intent, lacking = intent, noted.get("cannot_give")
        for name, detail in self._rulebook.phrasebook.details.items():
            if _fits(detail, noted.get(name)):
                self._details[name] = noted[name]
            elif (
                isinstance(lacking, list)
                and name in lacking
                and name not in intents[intent].details
            ):
                self._details.setdefault(name, None)

    def _device(self, noted: Mapping[str, Any]) -> dict[str, Any]:
        """What this message says of the customer's device."""
        device, move, shown = self._rulebook.device, self._reference.awaited, noted.get("shows")
        if device is None:
            return {}
        shown = shown if isinstance(shown, dict) else {}
        return {
            "done": [str(move)] if move and noted.get("step_done") is True else [],
            "shows": {k: shown[k] for k, r in device.readings.items() if _fits(r, shown.get(k))},
        }

    def _tool(self) -> dict[str, Any]:
        details, intents = self._rulebook.phrasebook.details, self._rulebook.intents
        wishes = " ".join(f"{name}: {intent.wishes[0]}" for name, intent in intents.items())
        properties = {
            "intent": {"type": "string", "enum": list(intents), "description": wishes},
            "answer": {
                "type": "string",
                "enum": ["agrees", "withdraws", "neither"],
                "description": "In this message, to the amount that was quoted.",
            },
            "cannot_give": {"type": "array", "items": {"type": "string", "enum": list(details)}},
            **{name: _schema(detail) for name, detail in details.items()},
        }
        if device := self._rulebook.device:
            properties["step_done"] = {
                "type": "boolean",
                "description": f"This message says they did what was asked on the {device.name}.",
            }
            properties["shows"] = {
                "type": "object",
                "description": f"What this message, and no earlier one, says of the {device.name}.",
                "properties": {name: _schema(each) for name, each in device.readings.items()},
            }
        parameters = {"type": "object", "properties": properties}
        return {"type": "function", "function": {"name": TOOL, "parameters": parameters}}


def _schema(detail: Detail) -> dict[str, Any]:
    if not isinstance(detail.says, str):
        return {"type": "string", "enum": list(detail.says), "description": detail.about}
    about = detail.about + ", in cents" * (detail.form == "money")
    return {"type": "string" if detail.form == "text" else "integer", "description": about}


def _fits(detail: Detail, value: Any) -> bool:
    if not isinstance(value, str if detail.form == "text" else int) or value == "":
        return False
    return isinstance(detail.says, str) or value in detail.says
