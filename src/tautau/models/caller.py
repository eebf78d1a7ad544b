"""A model in one role of one conversation: it notes each call's usage and names each failure."""

from dataclasses import dataclass

from tautau.models.client import Client
from tautau.models.model import Model, ModelError
from tautau.world.data import Json
from tautau.world.transcript import Failed, Failure, Usage
from tautau.world.wording import OURS, Wording


def provider_failure(error: ModelError) -> Failure:
    if error.trouble == "transient":
        return Failure("provider", str(error))
    return Failure("provider", str(error), outlook="fatal" if error.trouble == "fatal" else "final")


@dataclass(frozen=True)
class Caller:
    client: Client
    model: Model
    role: str
    usage: list[Usage]  # the conversation's
    log: list[Json] | None = None  # where each request and its reply go, if they are wanted
    wording: Wording = OURS  # the run's

    async def ask(self, request: Json) -> Json:
        """The reply's message. Raises Failed."""
        try:
            completion = await self.client.complete(self.model, request, self.role)
        except ModelError as error:
            if error.trouble == "overflow" and self.role == "agent":
                raise Failed(Failure("agent", str(error)), "context_window_exceeded") from error
            raise Failed(provider_failure(error)) from error
        self.usage.append(completion.usage)
        if self.log is not None:
            self.log.append({"role": self.role, "request": request, "reply": completion.body})
        ended = completion.body["choices"][0].get("finish_reason")
        is_cut = ended in ("length", "content_filter", "refusal")
        return {**completion.message, "finish_reason": ended} if is_cut else completion.message
