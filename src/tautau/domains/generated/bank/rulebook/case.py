"""What the bank's rules know of a request."""

from functools import cached_property
from typing import Any

from tautau.domains.generated.bank.rulebook.fields import FIELDS, is_date
from tautau.domains.generated.bank.rulebook.products import Family
from tautau.domains.generated.common.desk import DeskCase, Record
from tautau.policy.rules import Missing, Write

EVERYTHING = "all of them"  # a shortlist


class BankCase(DeskCase):
    clock = "get_bank"
    product = ""  # whose terms apply: the one asked for, or else the account's

    @cached_property
    def held(self) -> Record:
        """The account that the request is about."""
        account: Record = self.look("get_account", account_id=self.detail("account_id"))
        return account

    @cached_property
    def business(self) -> Record:
        business: Record = self.look("get_business", **self.account)
        return business

    @cached_property
    def entry(self) -> Record:
        said = self.detail("entry").lower()
        for entry in self.held["entries"].values():
            if said in entry["description"].lower() or entry["description"].lower() in said:
                return dict(entry)
        raise Missing("account_id", "That is not on that statement.")

    def __getitem__(self, name: str) -> Any:
        """A field of the records, or else a detail. A date is the days since, or None."""
        if name not in FIELDS:
            return self.detail(name)
        holder = FIELDS[name].holder
        if holder in ("customer", "business", "entry"):
            value = getattr(self, holder)[name]
        else:
            value = (self.held if holder == "account" else self.held[holder])[name]
        return self.days_since(value) if value and is_date(name) else value

    def named(self, detail: str, family: Family) -> list[str]:
        said = self.detail(detail)
        if detail == "shortlist" and EVERYTHING in said.lower():
            return list(family.products)
        if products := family.named_in(said):
            return products
        raise Missing(detail, "We offer nothing by that name.")

    def change(self, tool: str, **terms: Any) -> Write:
        return Write(tool, {"account_id": self.held["account_id"], **terms})

    def settle(self, tool: str, **terms: Any) -> Write:
        return self.change(tool, entry_id=self.entry["entry_id"], **terms)

    def apply(self, tool: str, **terms: Any) -> Write:
        return Write(tool, {**self.account, "product": self.product, **terms}, "application_id")
