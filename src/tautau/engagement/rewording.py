"""Having the engagement's evidence model reword its evidence."""

import json
from dataclasses import asdict

from tautau.engagement.levers import Levers
from tautau.errors import TautauError
from tautau.evaluation.report import total
from tautau.evidence.render import Say
from tautau.evidence.rewriting import rewrite
from tautau.models.client import Client
from tautau.models.model import Model, ModelError
from tautau.world.data import Json
from tautau.world.transcript import Usage


async def reword(levers: Levers, client: Client, say: Say) -> Json | None:
    """Replaces the levers' evidence. Returns what was done, for the run's record."""
    name = levers.engagement.evidence_llm
    if not name or not levers.evidence:
        return None
    model, spent = Model(name, {}), list[Usage]()
    await client.check([("evidence writer", model)])

    async def ask(messages: list[Json]) -> str:
        try:
            completion = await client.complete(model, {"messages": messages}, "evidence")
        except ModelError as error:
            raise TautauError(f"--evidence-llm: {error}. What it has written is cached.") from None
        spent.append(completion.usage)
        content = completion.message.get("content")
        return content if isinstance(content, str) else json.dumps(content)

    levers.evidence, tally = await rewrite(levers.evidence, ask, name, say)
    say(
        f"{name} reworded {tally.rewritten} artifacts; {tally.kept} failed read-back and stay as "
        f"they were. {tally.cached} answers came from the cache."
    )
    cost = total(usage.cost for usage in spent)
    return {**asdict(tally), "model_calls": len(spent), "cost": cost}
