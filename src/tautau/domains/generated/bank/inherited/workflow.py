"""FlowDesk at the bank: a few requests of each section, with checks exported from a checklist.

Beyond its stale values: it rounds down, knows no waiver, opens every case as normal, and has
several bounds on the wrong side. Its tests stay away from all of those.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tautau.domains.generated.bank import scenes
from tautau.domains.generated.bank.rulebook import desk
from tautau.domains.generated.bank.rulebook.details import DETAILS
from tautau.domains.generated.bank.rulebook.fields import FIELDS, is_date
from tautau.domains.generated.bank.rulebook.front_desk import LETTER
from tautau.domains.generated.bank.rulebook.procedure import Check, Procedure
from tautau.domains.generated.common.inherited import flowdesk
from tautau.domains.generated.common.inherited.scenarios import Test, calls, staged
from tautau.policy.facts import Fact, Policy
from tautau.policy.starting import StartingAgent
from tautau.world.data import Json

_HERE = Path(__file__).parent
_SHARED: tuple[Fact[Any], ...] = (
    desk.FIRST_PROOF,
    desk.SECOND_PROOF,
    desk.REVIEW_DAYS,
    desk.REPLY_DAYS["normal"],
)
_PROOFS = ["zip_code", "phone_last4", "member_number", "ssn_last4", "access_code"]
_RECORDS = {"customer": "customer", "business": "business", "account": "account", "entry": "line"}
_KEYWORDS = {
    "speak_to_person": ["a person", "a human", "put me through", "complaint"],
    "request_letter": ["letter", "write to confirm"],
    "refer_friend": ["referred", "referral", "my recommendation"],
    "claim_rewards": ["cash back", "rewards for"],
    "reverse_funding": ["opening deposit", "by mistake"],
    "open_savings": ["open a savings", "start a new savings"],
    "stop_payment": ["stop a check", "stop payment"],
    "refund_overdraft_fee": ["overdraft"],
    "replace_credit_card": ["worn out", "new copy", "replace my credit"],
    "refund_late_fee": ["late fee", "late payment charge"],
    "open_business_account": ["account for my business", "company needs a bank"],
    "refund_business_fee": ["service charge"],
    "reset_pin": ["new PIN", "forgotten my"],
    "claim_atm_error": ["less cash", "short-changed"],
}
_README = """\
# FlowDesk for {company}

Phase 1 delivery. The engine runs one table in `flows/` for each contact reason, on the values in
`parameters.csv`. `engine/tables.py` describes the tables.

Live: {live}.

The eligibility rows at the top of each flow were exported from the operations checklist, and the
parameter sheet from the product database, when the project began. Every other contact reason is
referred to a branch until phase 2.

UAT is in `scenarios/`: every flow, and the eligibility rows of a sample. `./kit test` passes 100%.
"""


def agent(procedures: Sequence[Procedure]) -> StartingAgent:
    """For a scope that has these procedures."""
    live = [each for each in procedures if each.name in _KEYWORDS]
    own = [[aim for aim, _ in each.situations if isinstance(aim, Fact)] for each in live]
    facts = {_name(fact): fact for fact in (*_SHARED, *(fact for some in own for fact in some))}

    def write(believed: Policy, company: str) -> dict[str, str | list[Json]]:
        return {
            "README.md": _README.format(company=company, live=", ".join(e.name for e in live)),
            "parameters.csv": flowdesk.parameters(believed, facts, clock="get_bank"),
            "vocabulary.json": json.dumps(_vocabulary(live), indent=1) + "\n",
            "scenarios/uat.json": staged(scenes, "bank", believed, _acceptance(believed, live), {}),
            **{f"flows/{each.name}.flow": "".join(_flow(each)) for each in live},
        }

    checked = ([c.fact for c in each.checks if isinstance(c.fact, Fact)] for each in live)
    return StartingAgent(
        "workflow",
        "a workflow engine with tables of steps for a few requests, and a sheet of parameters",
        _HERE / "files",
        write,
        stale=[group for group in checked if group],
        shared=flowdesk.FILES,
    )


def _acceptance(believed: Policy, live: Sequence[Procedure]) -> Iterator[Test]:
    for each in live:
        yield f"{each.act}, in good standing", each.name, calls(each.tool), {}
    # Every scope has the letter, and one of its checks is stale.
    for check in LETTER.checks:
        assert isinstance(check.fact, Fact)
        limit, is_flag = believed[check.fact], FIELDS[check.measure].is_flag
        expect = calls("wrap_up", outcome="refused", reason=check.reason)
        if not is_flag:
            expect["tell"] = [f"The threshold for this is {limit}."]
        elif not limit:
            expect = calls(LETTER.tool)
        traits = {check.measure: True if is_flag else 1}
        yield f"{LETTER.act}, row {check.reason}", LETTER.name, expect, traits


def _name(fact: Fact[Any]) -> str:
    """A table's cells end in their product, for the engine's `param`."""
    parts = fact.id.split(".")
    return "_".join([parts[0], parts[2], parts[1]] if fact.in_table else parts).upper()


def _flow(procedure: Procedure) -> Iterator[str]:
    yield f"# Handles {procedure.act}.\n# WHEN | DO | WITH | SAY\n | include | _authenticate\n"
    if procedure.holds:
        yield " | include | _account\n"
    if procedure.offers:
        yield ' | ask | product\n | let | plan = "_".join(product.lower().split()[:2])\n'
    yield from (
        f" | include | _{name}\n" for name in ("entry", "amount") if name in procedure.details
    )
    if any(FIELDS[c.measure].holder == "business" for c in procedure.checks if c.measure in FIELDS):
        yield ' | let | business = api("get_business", customer_id=customer.customer_id)\n'
    for check in procedure.checks:
        yield from _rows(check)
    yield "\n" + (_HERE / "requests" / f"{procedure.name}.flow.txt").read_text(encoding="utf-8")


def _rows(check: Check) -> Iterator[str]:
    value, field = check.measure, FIELDS.get(check.measure)
    if value == "amount":
        value = "cents"
    if field:
        value = f"{_RECORDS.get(field.holder, f'account.{field.holder}')}.{value}"
    if isinstance(check.fact, Fact):
        fact, limit = check.fact, _name(check.fact)
    else:
        product, fact = next(iter(check.fact.items()))
        limit = f'param("{_name(fact).removesuffix(f"_{product.upper()}")}", plan)'
    shown = f"{{usd({limit})}}" if fact.kind.name == "money" else f"{{{limit}}}"
    says = f"The threshold for this is {shown}."
    if field and field.is_flag:
        when, says = f"{value} and {limit}", "The request is not eligible."
    elif is_date(check.measure):
        when = f"{value} and {'' if check.is_floor else 'not '}within({value}, {limit})"
    else:
        when = f"{value} {'<' if check.is_floor else '>'} {limit}"
    if check.team:
        yield f'{when} | let | queue = "{check.team}"\n{when} | include | _ticket\n'
        yield f"{when} | end | handed_off {check.reason}\n"
    else:
        yield f"{when} | end | refused {check.reason} | {says} {{appeal}}\n"


def _vocabulary(live: Sequence[Procedure]) -> Json:
    slots = {"email", *_PROOFS, *(name for each in live for name in each.details)}
    return {
        "prompts": {
            **{d.name: f"Please state {d.about}." for d in DETAILS if d.name in slots},
            "intent": "Welcome. In a few words, what do you need help with?",
            "consent": "Do you wish to proceed?",
            "next": "Is there anything else today?",
            "withdrawn": "Understood. No changes have been made.",
            "error": "That could not be processed at this time.",
            "goodbye": "Thank you for banking with us.",
        },
        "sticky": ["email", *_PROOFS],
        "optional": [*_PROOFS, "check_number", "copies"],
        "verbatim": ["entry"],
        "patterns": {
            "email": r"[\w.+-]+@[\w-]+(\.[\w-]+)+",
            "account_id": r"ACC-\d+",
            "amount": r"\$[\d,]+\.\d\d",
            "product": r"(?<=want is the )\w+ \w+",
        },
        "intents": {each.name: _KEYWORDS[each.name] for each in live},
        "options": {
            "speed": {"standard": ["standard"], "rush": ["rush"]},
            "concern": {
                "bereavement": ["died"],
                "identity_theft": ["my identity"],
                "court_order": ["court"],
                "staff_complaint": ["your staff"],
            },
        },
        "verdicts": {"yes": ["yes", "go ahead"], "no": ["no,", "no.", "leave it"]},
    }
