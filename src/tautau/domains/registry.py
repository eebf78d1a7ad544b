"""Domains by name. Each is imported only when it is asked for."""

import re
import secrets
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tautau.errors import InputError, unknown
from tautau.world.domain import Domain

if TYPE_CHECKING:
    from tautau.policy.business import Business

OFFICIAL = {
    "mock": "τ²-bench's ten small tasks for trying things out, on its authors' data",
    "airline": "τ-bench's airline, on its authors' data",
    "retail": "τ-bench's retailer, on its authors' data",
    "telecom": "τ²-bench's mobile carrier, whose customers act too, on its authors' data",
    "telecom-workflow": "telecom, with its support manual written as a workflow",
    "banking_knowledge": "τ³-bench's bank, with 698 documents to search, on its authors' data",
}
KNOWLEDGE = "banking_knowledge"
SOLO = ("mock", "telecom", "telecom-workflow")
# One line each. NAME is BUSINESS in generated/NAME/business.py, and NAME.SCOPE is one of its scopes.
BUSINESSES = {
    "shop": "an online retailer, drawn from a seed: shop@7, shop@private",
    "flights": "an airline, drawn from a seed: flights@7, flights@private",
    "mobile": "a mobile carrier whose customers hold the phone: mobile@7, mobile@private",
    "bank": "a bank with thousands of facts, drawn from a seed: bank@7, bank@private",
    "bank.card-selection": "the bank's section on choosing and getting a credit card",
    "bank.card-servicing": "the bank's section on credit limits, disputes, points and closing",
    "bank.debit-security": "the bank's section on debit cards: loss, fraud, PINs and limits",
    "bank.deposit-opening": "the bank's section on choosing and opening deposit accounts",
    "bank.deposit-services": "the bank's section on wires, holds, fees and closing accounts",
    "bank.business": "the bank's section on business accounts, cards and payments",
    "bank.cards": "the bank's three sections on credit and debit cards",
    "bank.deposits-business": "the bank's three sections on deposits and businesses",
}
PRIVATE = "private"
_SEED = re.compile(r"\d{1,40}|private(-[0-9a-f]{32})?")


def pin(name: str) -> str:
    """The name that loads this same domain again. It holds the secret of a private seed."""
    kind, at, seed = (part.strip() for part in name.lower().partition("@"))
    if kind in OFFICIAL:
        if at:
            raise InputError(f"{kind} is an official domain and takes no seed. Write {kind}.")
        return kind
    if kind not in BUSINESSES:
        raise unknown("domain", kind, [*OFFICIAL, *BUSINESSES])
    if not _SEED.fullmatch(seed):
        raise InputError(
            f"{name!r} needs a seed: a whole number, as in {kind}@7, or {kind}@{PRIVATE}."
        )
    if seed == PRIVATE:
        return f"{kind}@{PRIVATE}-{secrets.token_hex(16)}"
    return f"{kind}@{int(seed) if seed.isdigit() else seed}"


def load_domain(
    name: str,
    *,
    data_dir: str | Path | None = None,
    solo: bool = False,
    retrieval: str | None = None,
    retrieval_options: dict[str, Any] | None = None,
) -> Domain:
    """An official domain (`retail`), or a business at a seed (`shop@7`, `shop@private`).

    With `retrieval`, the agent must look its rules up. banking_knowledge has `bm25` by default.
    """
    kind, _, seed = pin(name).partition("@")
    if solo and kind not in SOLO:
        raise InputError(f"{kind} has no solo mode. These have: {', '.join(SOLO)}.")
    domain: Domain
    if kind in OFFICIAL:
        package = f"tautau.domains.official.{kind.partition('-')[0]}"
        domain = import_module(f"{package}.domain").load(kind, data_dir, solo)
    else:
        from tautau.domains.generated.domain import generate

        domain = generate(
            load_business(kind), seed, f"{kind}@{PRIVATE if PRIVATE in seed else seed}"
        )
    if retrieval := retrieval or ("bm25" if kind == KNOWLEDGE else None):
        from tautau.domains.official.data import data_root
        from tautau.knowledge.access import with_retrieval

        return with_retrieval(domain, retrieval, retrieval_options, hidden=[data_root(data_dir)])
    if retrieval_options:
        raise InputError("--retrieval-config-kwargs needs a --retrieval-config.")
    return domain


def load_business(name: str) -> "Business":
    package, _, scope = name.partition(".")
    module = import_module(f"tautau.domains.generated.{package}.business")
    business: Business = module.BUSINESS
    return business.within(scope) if scope else business
