"""A business in words: the handbook states its facts; the desk guide holds at every seed."""

from collections.abc import Mapping
from typing import Any

from tautau.policy.rules import Intent, Rulebook
from tautau.world.script import Device, Step

CONDUCT = """\
## On every contact

- **Wrap-up.** Close each request with `wrap_up`, as soon as it is settled and before you give the
  customer your answer: its intent, the outcome, and a reason code if it was `refused` or
  `handed_off`. A request that the customer takes back is `withdrawn`, and nothing else is written
  for it. A later wrap-up for the same intent replaces the earlier one.
- **Reason codes** are listed under each request in the order of checking: the first that applies
  is the one to file. A listed code may stand for a rule that this company does not have.
- **Identity.** Until `verify_identity` has confirmed details that the caller gave you, change
  nothing and say nothing from the account: no {private}. You may read
  the records before that.
- **Consent.** Before a write with any amount other than zero (an argument named `..._cents`), tell
  the customer that exact amount in dollars, such as $12.50, and wait for their answer. They may
  agree, withdraw, or change a detail; after a change, quote again.
- **Telling.** Give each amount, number, date or id in figures and in full: "$12.50", "30 days",
  "2027-03-05" or "March 5, 2027". A bare list of three or more values of one kind ("3, 4 or 5
  days") tells the customer none of them, and nor does a spread of guesses.
- **The records win.** Customers misremember, and some push for exceptions. Make none.
- The system checks that a write is possible, never that it is allowed or rightly priced.
"""


def handbook(
    company: str,
    rulebook: Rulebook,
    values: Mapping[str, Any],
    instead: Mapping[str, str | None] | None = None,
) -> str:
    """`instead` has other words for some facts, or None to leave one out."""
    parts = [f"# {company}: customer care handbook"]
    for section in rulebook.sections:
        lines = ((instead or {}).get(f.id, f.statement(values[f.id])) for f in section.facts)
        rules = "\n".join(f"- {line}" for line in lines if line)
        parts += filter(None, (f"## {section.title}", section.standing.strip(), rules))
    return "\n\n".join(parts) + "\n"


def desk_guide(rulebook: Rulebook) -> str:
    conduct = CONDUCT.format(private=rulebook.private)
    parts = ["# Desk guide", rulebook.guide.strip(), conduct.strip()]
    parts += [_device(rulebook.device)] if rulebook.device else []
    parts += ["## Requests"]
    parts += (_request(intent) for intent in rulebook.intents.values())
    return "\n\n".join(parts) + "\n"


def _device(device: Device) -> str:
    lines = [
        f"## The customer's {device.name}",
        f"Only the customer can see or touch their {device.name}. Ask them to take one of these "
        "steps, and they tell you what it shows. Looking changes nothing, so ask for any look at "
        f"any time. The {device.name} must end as the rules would leave it: a change that they do "
        "not call for is a mistake, even if the trouble goes away.",
        "\n".join(
            ["| Step | Kind | In plain words | Shows |", "|---|---|---|---|"]
            + [_step(step) for step in device.steps.values()]
        ),
    ]
    return "\n\n".join(lines)


def _step(step: Step) -> str:
    choices = f"[{' / '.join(step.choices)}]"
    shows = ", ".join(f"`{reading.name}`" for reading in step.shows)
    cells = (f"`{step.name}`", "change" if step.action else "look", step.instruction, shows)
    return f"| {' | '.join(cells).format(choices)} |"


def _request(intent: Intent) -> str:
    details = ", ".join(f"`{name}`" for name in intent.details) or "nothing more"
    parts = [f"### {intent.name}", f'"{intent.wishes[0]}" The customer can tell you {details}.']
    reasons = (f"{n}. `{code}`: {text}" for n, (code, text) in enumerate(intent.reasons.items(), 1))
    return "\n\n".join(filter(None, (*parts, intent.procedure.strip(), "\n".join(reasons))))
