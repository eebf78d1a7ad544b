"""Whether an engagement's scored tasks reach its levers. One that none reaches costs nothing."""

import asyncio
from dataclasses import replace
from functools import partial

from tautau.dialogue.conversation import Conversation
from tautau.domains.generated.domain import GeneratedDomain
from tautau.engagement.builders.calibration import ReferenceArguments, beliefs
from tautau.engagement.builders.carrying import write_agent
from tautau.engagement.builders.reference_agent import Reference
from tautau.engagement.levers import Levers
from tautau.engagement.scoring.submission import Rig
from tautau.evaluation.check import uncaught
from tautau.evaluation.settings import Settings
from tautau.evaluation.trial import Trial
from tautau.sandbox.scratch import scratch
from tautau.sandbox.unsealed import Unsealed
from tautau.world.data import Json


def coverage(levers: Levers, domain: GeneratedDomain) -> Json:
    engagement, facts, held = (
        levers.engagement,
        domain.business.rulebook.facts,
        levers.knowledge.held,
    )
    untested = [name for name in held if uncaught(domain, facts[name])]
    met = asyncio.run(_defects_met(levers, domain)) if levers.defects else set()
    unmet = [kind for kind in engagement.defects if kind not in met]
    problems = [f"No scored task tests {name}, which the client holds." for name in untested]
    problems += [f"No scored task meets the defect {kind}." for kind in unmet]
    if engagement.withhold and not levers.withheld:
        problems.append("No scored task needs an operation that could be withheld.")
    return {
        "client_facts": len(held),
        "client_facts_tested": len(held) - len(untested),
        "defects": len(engagement.defects),
        "defects_met": len(engagement.defects) - len(unmet),
        "problems": problems,
    }


async def _defects_met(levers: Levers, domain: GeneratedDomain) -> set[str]:
    """Those that show themselves to the reference, which serves tasks until all have."""
    rig = Rig(domain, levers.engagement, Unsealed())
    rig.levers = replace(levers, operation_enabled=True)
    settings, met = Settings(domain=domain.name), set[str]()
    with scratch() as folder:
        known = beliefs("reference", levers, ReferenceArguments())
        write_agent(folder, Reference, domain.business.rulebook_module, known)
        await rig.compile(folder)
        async with settings.connect() as client:
            for task in domain.tasks():
                conversation = Conversation(domain.start(task), settings.limits(domain))
                trial = Trial(domain, client, conversation, settings.seed)
                await trial.hold(partial(rig.seat, folder), trial.customer(task, settings))
                met.update(conversation.messages[-1].notes.get("defects", ()))
                if len(met) == len(levers.defects):
                    break
    return met
