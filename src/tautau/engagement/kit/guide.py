"""The kit's guide to the SDK, in the business's own terms. It is the same at any seed."""

import json
from collections import Counter

from tautau.dialogue.instructions import MOST_MOVES
from tautau.domains.generated.domain import GeneratedDomain
from tautau.engagement.building import scenarios
from tautau.engagement.kit.templating import text
from tautau.engagement.scoring import submission, workspace
from tautau.models.wires.chat import SETTINGS
from tautau.policy.rules import Rulebook
from tautau.sandbox.base import Job
from tautau.world.domain import Domain
from tautau.world.script import Detail


def guide(domain: Domain, turn_seconds: float) -> str:
    return text(
        "sdk-guide.md",
        settings=", ".join(f"`{name}`" for name in sorted(SETTINGS - {"messages"})),
        seconds=f"{turn_seconds:g}",
        model_calls=submission.CALLS_IN_A_TURN["model"],
        api_calls=submission.CALLS_IN_A_TURN["API"],
        longest_reply=f"{submission.LONGEST_REPLY:,}",
        memory=Job.memory // 2**20,
        size=workspace.LARGEST // 2**20,
        most_scenarios=scenarios.MOST_SCENARIOS,
        most_paid=scenarios.MOST_PAID_SCENARIOS,
        scripted=_scripted(domain.business.rulebook) if isinstance(domain, GeneratedDomain) else "",
    )


def _scripted(rulebook: Rulebook) -> str:
    phrasebook = rulebook.phrasebook
    rows = "\n".join(_row(detail, detail.question) for detail in phrasebook.details.values())
    words = text("sdk-scripted.md", details=rows, **_examples(rulebook))
    if device := phrasebook.device:
        readings = "\n".join(map(_row, device.readings.values()))
        fields = "\n".join(
            f"| `{name}` | {', '.join(f'`{json.dumps(value)}`' for value in values)} |"
            for name, known in device.fields.items()
            for values in [known if isinstance(known, tuple) else [known]]
        )
        words += text(
            "sdk-device.md", device=device.name, most=MOST_MOVES, readings=readings, fields=fields
        )
    return words


def _row(detail: Detail, *more: str) -> str:
    forms = {"text": "text", "number": "a whole number", "money": "whole cents"}
    choices = None if isinstance(detail.says, str) else ", ".join(f"`{c}`" for c in detail.says)
    cells = (f"`{detail.name}`", detail.about, choices or forms[detail.form], *more)
    return f"| {' | '.join(cells)} |"


def _examples(rulebook: Rulebook) -> dict[str, str]:
    """A business with no detail of the kind that an example needs gets an empty one."""
    details = rulebook.phrasebook.details
    asked = [details[name] for intent in rulebook.intents.values() for name in intent.details]
    identity = [name for name, detail in details.items() if detail not in asked]
    typed = [each.name for each in asked if isinstance(each.says, str) and each.form == "text"]
    choices = [
        (each.name, next(iter(each.says))) for each in asked if not isinstance(each.says, str)
    ]
    examples = {
        "intent": next(iter(rulebook.intents)),
        "said": dict(zip(identity, ("...", None), strict=False)),
        "opens_with": identity[:1],
        "mistaken": {name: "..." for name, _ in Counter(typed).most_common(1)},
        "at_first": dict(choices[:1]),
    }
    return {name: json.dumps(value).replace(": null", ": None") for name, value in examples.items()}
