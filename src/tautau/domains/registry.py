"""Domains by name. Each is imported only when it is asked for."""

import re
import secrets
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tautau.domains.own import finding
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
# One line each. NAME is BUSINESS in generated/NAME/business.py, and NAME.SCOPE is a scope of it.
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


def parts_of(name: str) -> tuple[str, str]:
    """A domain's name or path, and its seed, which may be empty."""
    folder, slash, last = name.strip().rstrip("/").rpartition("/")
    kind, _, seed = last.partition("@")
    return folder + slash + kind.strip(), seed.strip().lower()


def is_own(name: str) -> bool:
    """Whether it names a user's package, by folder or by entry point. Our own names come first."""
    kind = parts_of(name)[0]
    if not kind or kind.lower() in OFFICIAL or kind.lower() in BUSINESSES:
        return False
    return bool(finding.kind_in(Path(kind).expanduser())) or kind.lower() in finding.installed()


def own_folder(name: str) -> Path | None:
    return finding.folder_of(finding.located(parts_of(name)[0]) or "") if is_own(name) else None


def is_business(name: str) -> bool:
    if folder := own_folder(name):
        return finding.kind_in(folder) == finding.BUSINESS
    return parts_of(name)[0].lower() in BUSINESSES


def pin(name: str) -> str:
    """The name that loads this same domain again. It holds the secret of a private seed."""
    given, seed = parts_of(name)
    kind = given.lower()
    if kind not in OFFICIAL and kind not in BUSINESSES:
        if (found := finding.located(given)) is None:
            raise unknown("domain", kind, [*OFFICIAL, *BUSINESSES, *finding.installed()])
        kind = found
    if not is_business(kind):
        if "@" in name.rpartition("/")[2]:
            sort = "an official" if kind in OFFICIAL else "a plain"
            raise InputError(f"{kind} is {sort} domain and takes no seed. Write {kind}.")
        return kind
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
    kind, seed = parts_of(pin(name))
    if solo and kind not in SOLO:
        raise InputError(f"{kind} has no solo mode. These have: {', '.join(SOLO)}.")
    domain: Domain
    if kind in OFFICIAL:
        package = f"tautau.domains.official.{kind.partition('-')[0]}"
        domain = import_module(f"{package}.domain").load(kind, data_dir, solo)
    elif not is_business(kind):
        from tautau.domains.own import plain

        domain = plain.load(finding.module_of(kind))
    else:
        from tautau.domains.generated.domain import generate

        domain = generate(
            load_business(kind), seed, f"{Path(kind).name}@{PRIVATE if PRIVATE in seed else seed}"
        )
    if retrieval := retrieval or ("bm25" if kind == KNOWLEDGE else None):
        from tautau.domains.official.data import data_root
        from tautau.knowledge.access import with_retrieval

        return with_retrieval(domain, retrieval, retrieval_options, hidden=[data_root(data_dir)])
    if retrieval_options:
        raise InputError("--retrieval-config-kwargs needs a --retrieval-config.")
    return domain


def load_business(name: str) -> "Business":
    if is_own(name):
        from tautau.policy.business import Business

        module = finding.module_of(name)
        if not isinstance(own := getattr(module, "BUSINESS", None), Business):
            raise InputError(f"{module.__file__}: BUSINESS must be a Business.")
        return own
    package, _, scope = name.partition(".")
    module = import_module(f"tautau.domains.generated.{package}.business")
    business: Business = module.BUSINESS
    return business.within(scope) if scope else business
