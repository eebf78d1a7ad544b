"""The slow work on an engagement's evidence, done before its kit is laid out."""

import json
from dataclasses import asdict

from tautau.engagement.kit.documents import digest_of
from tautau.engagement.levers import Levers
from tautau.errors import TautauError
from tautau.evaluation.tally import total
from tautau.evidence.plan import Plan
from tautau.evidence.render import Say, render_ahead
from tautau.evidence.rewriting import rewrite
from tautau.models.client import Client
from tautau.models.model import Model, ModelError
from tautau.world.data import Json
from tautau.world.transcript import Usage


async def prepare(levers: Levers, client: Client, say: Say) -> Json | None:
    """Has the evidence reworded, if that is asked, and rendered. Returns the run's record of it."""
    if folder := levers.engagement.documents:
        files = levers.documents
        return {"digest": digest_of(folder, files), "artifacts": len(files), "rewording": None}
    if not (plan := levers.evidence):
        return None
    rewording = None
    if model := levers.engagement.evidence_llm:
        plan, rewording = await _reworded(plan, model, client, say)
        levers.evidence = plan
    await render_ahead(plan, say)
    return {"digest": plan.digest, "artifacts": len(plan.artifacts), "rewording": rewording}


async def _reworded(plan: Plan, name: str, client: Client, say: Say) -> tuple[Plan, Json]:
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

    plan, tally = await rewrite(plan, ask, name, say)
    say(
        f"{name} reworded {tally.rewritten} artifacts; {tally.kept} failed read-back and stay as "
        f"they were. {tally.cached} answers came from the cache."
    )
    cost = total(usage.cost for usage in spent)
    return plan, {**asdict(tally), "model_calls": len(spent), "cost": cost}
